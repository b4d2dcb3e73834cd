// Sets blocks of text as large as will fit a page. The caller's words arrive as data, never as markup.
#let job = json(bytes(sys.inputs.job))
#let margin = job.margin * 1pt
#let room = (width: job.width * 1pt - 2 * margin, height: job.height * 1pt - 2 * margin)
#set page(width: job.width * 1pt, height: job.height * 1pt, margin: margin, fill: none)
#set par(linebreaks: "optimized", leading: 0.22em, spacing: 0pt)
#set text(font: job.fonts, fill: rgb(job.colour), top-edge: 0.8em, bottom-edge: -0.2em, hyphenate: false)

#let styled(part, size, words) = text(
  size: size * part.scale,
  weight: part.weight,
  dir: if part.rtl { rtl } else { ltr },
  lang: part.lang,
  fill: rgb(job.colour).transparentize(part.fade * 100%),
  words,
)

// Narrowing a block until it would gain a line leaves its lines about equally long.
#let balanced(body, widest) = {
  let height(width) = measure(block(width: width, body)).height
  let (low, high, full) = (widest, room.width, height(room.width))
  for _ in range(7) {
    let middle = (low + high) / 2
    if height(middle) > full { low = middle } else { high = middle }
  }
  block(width: high, body)
}

#let widest(part, size) = calc.max(0pt, ..part.words.map(word => measure(styled(part, size, word)).width))

#let compose(size, balance) = stack(spacing: size * 0.42, ..job.parts.map(part => {
  let side = if job.centred { center } else if part.rtl { right } else { left }
  let body = align(side, styled(part, size, {
    set par(leading: part.leading * 1em)
    part.text
  }))
  block(width: room.width, align(side, if balance { balanced(body, widest(part, size)) } else { body }))
}))

#let fits(size) = (
  measure(compose(size, false)).height <= room.height
    and job.parts.all(part => widest(part, size) <= room.width)
)

#context {
  let size = job.size * 1pt
  while size > 0.2pt and not fits(size) { size *= 0.94 }
  let height = (top: top, middle: horizon, bottom: bottom).at(job.anchor)
  place(height, compose(size, true))
}
