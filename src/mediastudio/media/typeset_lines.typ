// Sets lines that are already broken, on a page of their own size. The words arrive as data, never as markup.
#let job = json(bytes(sys.inputs.job))
#set text(font: job.fonts, size: job.size * 1pt, weight: job.weight, lang: job.lang, hyphenate: false)
#set text(top-edge: 0.86em, bottom-edge: -0.14em, spacing: 100% + job.spacing * 1em, overhang: false)
#set page(width: auto, height: auto, margin: job.margin * job.size * 1pt, fill: none)
#set par(leading: job.leading * 1em)
#set highlight(top-edge: 0.86em, bottom-edge: -0.16em)

// Both pages mark every run, so that they are laid out alike. Only `backing` says whether that shows.
#let lines(backing) = grid(row-gutter: job.leading * 1em, align: center, ..job.lines.map(line => context {
  set text(dir: if line.rtl { rtl } else { ltr })
  let body = line.runs.map(run => highlight(fill: backing(run), run.text)).join()
  let widest = job.phrase_width * job.size * 1pt
  if line.phrased and measure(body).width > widest { block(width: widest, body) } else { body }
}))

#text(fill: rgb(job.colour), lines(run => rgb(0, 0, 0, 0)))

// On a second page, each run is a block of a colour that tells which run it is.
#if job.finds_boxes {
  pagebreak()
  text(fill: rgb(0, 0, 0, 0), lines(run => rgb(run.key)))
}
