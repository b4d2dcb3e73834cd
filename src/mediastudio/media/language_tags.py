"""The languages with which containers tag their tracks, as the short codes that transcripts use."""

import re

# Each entry is a short code and then its ISO 639-2 codes. Some have two, such as `fra` and `fre`.
_TABLE = """
    af afr, am amh, ar ara, as asm, az aze, ba bak, be bel, bg bul, bn ben, bo bod tib, br bre, bs bos,
    ca cat, cs ces cze, cy cym wel, da dan, de deu ger, el ell gre, en eng, es spa, et est, eu eus baq,
    fa fas per, fi fin, fo fao, fr fra fre, gl glg, gu guj, ha hau, he heb, hi hin, hr hrv, ht hat, hu hun,
    hy hye arm, id ind, is isl ice, it ita, ja jpn, jw jav jv, ka kat geo, kk kaz, km khm, kn kan, ko kor,
    la lat, lb ltz, ln lin, lo lao, lt lit, lv lav, mg mlg, mi mri mao, mk mkd mac, ml mal, mn mon, mr mar,
    ms msa may, mt mlt, my mya bur, ne nep, nl nld dut, nn nno, no nor nob nb, oc oci, pa pan, pl pol,
    ps pus, pt por, ro ron rum, ru rus, sa san, sd snd, si sin, sk slk slo, sl slv, sn sna, so som,
    sq sqi alb, sr srp, su sun, sv swe, sw swa, ta tam, te tel, tg tgk, th tha, tk tuk, tl tgl fil, tr tur,
    tt tat, uk ukr, ur urd, uz uzb, vi vie, yi yid, yo yor, zh zho chi cmn
"""
_SHORT_CODES = {tag: entry.split()[0] for entry in _TABLE.split(",") for tag in entry.split()}
_NO_LANGUAGE = ("und", "mis", "mul", "zxx", "unk")  # Undetermined, uncoded, several, no speech, unknown.


def short_code(tag: str | None) -> str:
    """`en` for `eng` or `en-GB`. A tag that we do not know stays, and one that names no language is empty."""
    first_part = re.split(r"[^a-z]", (tag or "").strip().lower())[0][:8]
    return "" if first_part in _NO_LANGUAGE else _SHORT_CODES.get(first_part, first_part)
