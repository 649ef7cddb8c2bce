"""The ways in which Word and browsers print the nth item of a list."""

_ROMAN = (
    (1000, "M"), (900, "CM"), (500, "D"), (400, "CD"), (100, "C"), (90, "XC"), (50, "L"),
    (40, "XL"), (10, "X"), (9, "IX"), (5, "V"), (4, "IV"), (1, "I"),
)  # fmt: skip
_UNITS = (
    "", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten", "Eleven",
    "Twelve", "Thirteen", "Fourteen", "Fifteen", "Sixteen", "Seventeen", "Eighteen", "Nineteen",
)  # fmt: skip
_TENS = ("", "", "Twenty", "Thirty", "Forty", "Fifty", "Sixty", "Seventy", "Eighty", "Ninety")
_ORDINAL_ENDINGS = {
    "one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth",
    "nine": "ninth", "twelve": "twelfth", "ty": "tieth",
}  # fmt: skip


def roman(number: int) -> str:
    if not 0 < number < 4000:
        return str(number)
    digits = []
    for value, digit in _ROMAN:
        count, number = divmod(number, value)
        digits.append(digit * count)
    return "".join(digits)


def doubled_letter(number: int) -> str:
    """Word goes on from Z with AA, BB, CC."""
    if not 0 < number <= 780:
        return str(number)
    rounds, index = divmod(number - 1, 26)
    return chr(ord("A") + index) * (rounds + 1)


def counted_letter(number: int) -> str:
    """A browser goes on from Z with AA, AB, AC."""
    letters = ""
    while number > 0:
        number, index = divmod(number - 1, 26)
        letters = chr(ord("A") + index) + letters
    return letters


def ordinal(number: int) -> str:
    special = {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{'th' if 10 < number % 100 < 14 else special.get(number % 10, 'th')}"


def in_words(number: int) -> str:
    if not 0 < number < 100:
        return str(number)
    if number < 20:
        return _UNITS[number]
    return f"{_TENS[number // 10]}-{_UNITS[number % 10].lower()}".rstrip("-")


def ordinal_in_words(number: int) -> str:
    words = in_words(number).lower()
    for ending, replacement in _ORDINAL_ENDINGS.items():
        if words.endswith(ending):
            return (words.removesuffix(ending) + replacement).capitalize()
    return f"{words}th".capitalize()
