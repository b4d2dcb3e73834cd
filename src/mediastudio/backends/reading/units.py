"""The English names of units and currencies."""

from typing import NamedTuple


class Currency(NamedTuple):
    one: str
    many: str
    one_hundredth: str = ""
    hundredths: str = ""


def _dollars(country: str = "") -> Currency:
    return Currency(f"{country} dollar".lstrip(), f"{country} dollars".lstrip(), "cent", "cents")


_POUNDS = Currency("pound", "pounds", "penny", "pence")
_EUROS = Currency("euro", "euros", "cent", "cents")
_RUPEES = Currency("rupee", "rupees", "paisa", "paise")
_YEN = Currency("yen", "yen")

CURRENCIES = {
    "$": _dollars(),
    "£": _POUNDS,
    "€": _EUROS,
    "¥": _YEN,
    "₹": _RUPEES,
    "₩": Currency("won", "won"),
    "₽": Currency("rouble", "roubles"),
    "₿": Currency("bitcoin", "bitcoin"),
    "R$": Currency("real", "reais"),
    "GBP": _POUNDS,
    "EUR": _EUROS,
    "JPY": _YEN,
    "INR": _RUPEES,
    "CNY": Currency("yuan", "yuan"),
    "CHF": Currency("Swiss franc", "Swiss francs"),
    **dict.fromkeys(("US$", "USD"), _dollars("U S")),
    **dict.fromkeys(("A$", "AU$", "AUD"), _dollars("Australian")),
    **dict.fromkeys(("C$", "CA$", "CAD"), _dollars("Canadian")),
    **dict.fromkeys(("NZ$", "NZD"), _dollars("New Zealand")),
    **dict.fromkeys(("HK$", "HKD"), _dollars("Hong Kong")),
}

# A unit is its abbreviations, its name, and its plural where that is not made with an s.
_UNITS = """
mm: millimeter | cm: centimeter | m: meter | km: kilometer | nm: nanometer | µm μm: micrometer
in: inch, inches | ft: foot, feet | yd yds: yard | mi: mile | ha: hectare
mg: milligram | mcg µg μg: microgram | g: gram | kg kgs Kg: kilogram | oz: ounce | lb lbs: pound
ml mL: milliliter | cl: centiliter | l L: liter | gal: gallon | qt: quart | fl_oz fl._oz: fluid ounce
tsp: teaspoon | tbsp Tbsp tbs: tablespoon | pt pts: point | px: pixel | doz: dozen, dozen | st: stone, stone
ms: millisecond | ns: nanosecond | s sec secs: second | min mins: minute | h hr hrs: hour
wk wks: week | mo mos: month | yr yrs: year
mph: mile per hour, miles per hour | kph kmh: kilometer per hour, kilometers per hour
mpg: mile per gallon, miles per gallon | rpm RPM: revolution per minute, revolutions per minute
bpm BPM: beat per minute, beats per minute | fps: frame per second, frames per second
wpm: word per minute, words per minute | dpi: dot per inch, dots per inch
ppm: part per million, parts per million | psi: pound per square inch, pounds per square inch
Hz: hertz, hertz | kHz: kilohertz, kilohertz | MHz: megahertz, megahertz | GHz: gigahertz, gigahertz
kB KB: kilobyte | MB: megabyte | GB: gigabyte | TB: terabyte | kb: kilobit | Mb: megabit | Gb: gigabit
kbps: kilobit per second, kilobits per second | Mbps: megabit per second, megabits per second
Gbps: gigabit per second, gigabits per second | dB: decibel | MP: megapixel
W: watt | kW: kilowatt | MW: megawatt | GW: gigawatt | kWh: kilowatt hour | MWh: megawatt hour
V: volt | kV: kilovolt | mA: milliamp | mAh: milliamp hour | Ω: ohm | hp: horsepower, horsepower
kJ: kilojoule | cal: calorie | kcal: kilocalorie | kPa: kilopascal | hPa: hectopascal
mmHg: millimeter of mercury, millimeters of mercury | ¢: cent
° º deg: degree | °C ºC ℃ °_C: degree Celsius, degrees Celsius
°F ºF ℉ °_F: degree Fahrenheit, degrees Fahrenheit
°N °_N: degree north, degrees north | °S °_S: degree south, degrees south
°E °_E: degree east, degrees east | °W °_W: degree west, degrees west
%: percent, percent | ‰: per mille, per mille
"""


def _read_units() -> dict[str, tuple[str, str]]:
    units: dict[str, tuple[str, str]] = {}
    for entry in _UNITS.strip().replace("\n", " | ").split(" | "):
        abbreviations, _, names = entry.partition(": ")
        one, _, many = names.partition(", ")
        units |= {each.replace("_", " "): (one, many or f"{one}s") for each in abbreviations.split()}
    return units


UNITS = _read_units()  # The singular and the plural of each abbreviation.
