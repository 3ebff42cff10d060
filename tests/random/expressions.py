"""Random expressions of the kernel language, whose values C++ defines for every input."""

from dataclasses import dataclass

REALS = ["float", "double"]
WORDS = ["u32", "u64"]
INTEGERS = ["i8", "u8", "i16", "u16", "i32", "i64", *WORDS]
NUMBERS = REALS * 4 + INTEGERS + ["bool"]
FIELDS = {"x": "double", "y": "double", "u": "float", "v": "float", "k": "i32", "c": "u8", "m": "i64", "s": "i16"}
ROUNDINGS = ["sqrt", "abs", "floor", "ceil", "trunc", "round", "rint"]
ELEMENTARY = "exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan sinh cosh tanh erf erfc cbrt rsqrt".split()
REAL_CONSTANTS = ["0.1", "-0.0", "1.0", "-2.5", "3.0", "0.5", "1e-3", "-7.3", "16777217.0", "1e-40"]


@dataclass
class Value:
    text: str
    type: str


def cast(type, text):
    return f"orime::cast<{type}>({text})"


class Expressions:
    """`values` are the ones in scope. `elementary` is how many calls of exp and its kin may still be made."""

    def __init__(self, random, values, elementary):
        self.random, self.values, self.elementary = random, values, elementary

    def of(self, type, depth=3):
        """An expression of exactly this type."""
        choice = self.random.random()
        if depth == 0 or choice < 0.1:
            return self.leaf(type)
        if choice < 0.2:
            return cast(type, self.of(self.random.choice(NUMBERS), depth - 1))
        if choice < 0.28:
            arm = self.random.choice(["{}", "[&] {{ return {}; }}"])
            arms = ", ".join(arm.format(self.of(type, depth - 1)) for _ in range(2))
            return f"orime::select({self.of('bool', depth - 1)}, {arms})"
        make = self.real if type in REALS else self.condition if type == "bool" else self.integer
        return make(type, depth - 1)

    def leaf(self, type):
        same = [value.text for value in self.values if value.type == type]
        if same and self.random.random() < 0.85:
            return self.random.choice(same[-12:])
        return cast(type, self.random.choice(self.values).text)

    def operand(self, type, depth):
        """It may be a plain constant."""
        if self.random.random() > 0.2:
            return self.of(type, depth)
        if type in REALS:
            return f"{type}({self.random.choice(REAL_CONSTANTS)})"
        return f"{type}({self.random.choice([0, 1, 3, -1, 100, self.random.getrandbits(63)])})"

    def real(self, type, depth):
        pick = self.random.choice
        a, b = self.of(type, depth), self.operand(type, depth)
        if self.elementary > 0 and self.random.random() < 0.3:
            self.elementary -= 1
            return pick([f"orime::{pick(ELEMENTARY)}({a})"] * 5 + [f"orime::{pick(['pow', 'atan2', 'hypot'])}({a}, {b})"])
        word = "u32" if type == "float" else "u64"
        return pick(
            [f"({a} {pick('+-**/')} {b})"] * 5
            + [f"({b} {pick('+-*/')} {a})"] * 2
            + [
                f"({a} * {self.leaf(type)} {pick('+-')} {b})",
                f"({a} {pick('+*')} {self.leaf(pick(INTEGERS + ['float']))})",
                f"(-{a})",
                f"orime::{pick(ROUNDINGS)}({a})",
                f"orime::{pick(['min', 'max'])}({a}, {b})",
                f"orime::fma({a}, {b}, {self.leaf(type)})",
                f"orime::copysign({b}, no_nan({a}))",
                f"orime::bit_cast<{type}>(orime::bit_cast<{word}>(no_nan({a})) ^ {word}({pick([1, 4096])}))",
            ]
        )

    def integer(self, type, depth):
        pick = self.random.choice
        a, b = self.of(type, depth), self.operand(type, depth)
        width = 64 if type.endswith("64") else 32
        # Signed operands are narrowed until their product fits.
        narrow = type if type in WORDS else "i32" if type == "i64" else "i16"
        small = self.leaf(pick(INTEGERS))
        return cast(
            type,
            pick(
                [f"{cast(type if type in WORDS else f'i{width}', cast(narrow, a))} {pick('+-*')} {cast(narrow, b)}"] * 4
                + [
                    f"{a} {pick('&|^')} {b}",
                    f"{a} {pick('/%')} (({small} & 63) + 1)",
                    f"{a} {pick('/%')} {pick([2, 3, 8, -4, -7, 1000])}",
                    f"{a} {pick(['<<', '>>'])} ({small} & {width - 1})",
                    f"{pick('~!')}{a}",
                    f"orime::{pick(['min', 'max'])}({a}, {b})",
                    f"orime::abs({cast('i16', a)})",
                    f"orime::bit_cast<u64>(no_nan({self.of('double', depth)}))",
                ]
            ),
        )

    def condition(self, _, depth):
        pick = self.random.choice
        type = pick(NUMBERS)
        other = pick([type, type, pick(NUMBERS)])
        return pick(
            [f"({self.of(type, depth)} {pick(['<', '<=', '>', '>=', '==', '!='])} {self.operand(other, depth)})"] * 4
            + [
                cast("bool", f"{self.of('bool', depth)} {pick('&|^')} {self.leaf('bool')}"),
                f"(!{self.of(type, depth)})",
                f"orime::{pick(['isnan', 'isinf', 'isfinite'])}({self.of(pick(REALS), depth)})",
            ]
        )
