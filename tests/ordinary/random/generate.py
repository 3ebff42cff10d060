"""Writes random ordinary kernels, none of which has undefined behaviour: generate.py FIRST_SEED COUNT FILE."""

import random
import sys

REALS = ["float", "double"]
INTEGERS = ["bool", "signed char", "unsigned char", "short", "unsigned short", "int", "unsigned", "long", "unsigned long"]
INDEX_TYPES = ["int", "int", "int", "long", "unsigned", "unsigned long", "short"]


class Expressions:
    """Makes expressions of the variables that are in scope."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.variables = {f"x{k}": self.random.choice(INTEGERS + REALS * 2) for k in range(6)}
        self.counters = ["i"]

    def pick(self, *makers):
        return self.random.choice(makers)()

    def index(self, length, depth=1):
        return f"{self.of('unsigned', depth)} % {length}"

    def element(self, depth):
        """Returns an index of an input, which has 2 n elements."""
        counter = self.random.choice(self.counters)
        return self.pick(lambda: "i", lambda: f"i + {self.random.randrange(9)}", lambda: "2 * i + 1", lambda: "n - i + in.level",
                         lambda: f"(int){counter} % 8 + 8 + i", lambda: self.index("n", depth - 1))

    def body(self, depth):
        return self.pick(lambda: "own", lambda: "(*chosen)", lambda: "in.first", lambda: "copied", lambda: "out.bodies[i]",
                         lambda: f"in.bodies[{self.element(depth)}]", lambda: f"pair[{self.index(2, depth - 1)}]")

    def real_leaf(self, depth):
        return self.pick(lambda: f"in.doubles[{self.element(depth)}]", lambda: f"raw[{self.element(depth)}]", lambda: "in.gain",
                         lambda: f"view[{self.element(depth)}]", lambda: f"local[{self.index(6, depth - 1)}]", lambda: "*cursor",
                         lambda: f"constants[{self.index(5, depth - 1)}]", lambda: f"{self.body(depth)}.mass",
                         lambda: f"{self.body(depth)}.momentum({self.of('unsigned', depth - 1)})")

    def integer_leaf(self, depth):
        return self.pick(lambda: f"in.ints[{self.element(depth)}]", lambda: f"in.bytes[{self.element(depth)}]", lambda: "level",
                         lambda: f"in.table[{self.index(7, depth - 1)}]", lambda: "global_mask", lambda: "in.ints.size()",
                         lambda: f"{self.body(depth)}.{self.random.choice(['tag', 'kind', 'id'])}", lambda: "(cursor == local + 1)")

    def condition(self, depth):
        kind = self.random.choice(INTEGERS + REALS)
        if depth > 0 and self.random.random() < 0.3:
            return f"({self.condition(depth - 1)} {self.random.choice(['&&', '||'])} !{self.condition(depth - 1)})"
        if self.random.random() < 0.4:
            return f"({self.index(self.random.randint(2, 4), depth - 1)} == 0)"
        return f"({self.of(kind, depth - 1)} {self.random.choice(['<', '<=', '>', '>=', '==', '!='])} {self.of(kind, depth - 1)})"

    def real(self, depth):
        kind = self.random.choice(REALS)
        a, b = self.of(kind, depth - 1), self.of(kind, depth - 1)
        return self.random.choice([f"{a} + {b}", f"{a} - {b}", f"{a} * {b}", f"{a} / {b}", f"-{a}", f"std::sqrt(std::abs({a}))",
                                   f"std::min({a}, {b})", f"std::max({a}, {b})", f"std::floor({a})", f"std::fma({a}, {b}, ({kind})3)"])

    def integer(self, depth):
        if self.random.random() < 0.5:
            kind, width = self.random.choice([("unsigned", 32), ("unsigned long", 64)])
            a, b = self.of(kind, depth - 1), self.of(kind, depth - 1)
            return self.random.choice([f"{a} {symbol} {b}" for symbol in "+-*&|^"] + [
                f"{a} / ({b} | 1)", f"{a} % ({b} | 1)", f"{a} << {b} % {width}", f"{a} >> {b} % {width}", f"~{a}"])
        # The operands are narrower than the type that computes, so nothing overflows.
        wide, narrow = self.random.choice([("int", "short"), ("int", "signed char"), ("long", "int")])
        a, b = f"({wide}){self.of(narrow, depth - 1)}", self.of(narrow, depth - 1)
        return self.random.choice([f"{a} {symbol} {b}" for symbol in "+-*"] + [
            f"{a} / ({b} | 1)", f"{a} % ({b} | 1)", f"{a} >> ({b} & 15)", f"std::abs({a})", f"std::clamp<{wide}>({a}, -9, 99)"])

    def of(self, kind, depth=2):
        """Returns an expression of this type."""
        is_real = self.random.random() < (0.8 if kind in REALS else 0.15)
        choice = self.random.random()
        if depth <= 0 or choice < 0.2:
            text = self.random.choice([*self.variables, *self.counters, str(self.random.choice([0, 1, 3, -1, 200, -70000]))])
            is_real = self.variables.get(text) in REALS
        elif choice < 0.5:
            text = self.real_leaf(depth) if is_real else self.integer_leaf(depth)
        elif choice < 0.6:
            text, is_real = f"{self.condition(depth - 1)} ? {self.of(kind, depth - 1)} : {self.of(kind, depth - 1)}", kind in REALS
        else:
            text = self.real(depth) if is_real else self.integer(depth)
        return f"({kind})(truncated({text}))" if is_real and kind not in REALS else f"({kind})({text})"


class Kernel(Expressions):
    """Makes the statements of one kernel."""

    def __init__(self, seed):
        super().__init__(seed)
        self.seed = seed
        self.names = 0
        self.jumps = ["return;"]

    def new_name(self, stem):
        self.names += 1
        return f"{stem}{self.names}"

    def assignment(self):
        name = self.random.choice(list(self.variables))
        target = lambda: self.random.choice(["own", "(*changed)", "out.bodies[i]", f"pair[{self.index(2)}]"])
        # The value is computed first, since C++ leaves the order of a call's arguments open.
        return self.pick(
            lambda: f"{name} = {self.of(self.variables[name], 3)};",
            lambda: f"{name} = {self.of(self.variables[name], 3)};",
            lambda: f"hash = hash * 31 + {self.of('unsigned long')};",
            lambda: f"local[{self.index(6)}] += {self.of('double')};",
            lambda: f"out.rows[i * row_length + {self.index(4)}] = {self.of('double')};",
            lambda: f"*cursor -= {self.of('double')};",
            lambda: f"cursor = {self.condition(1)} ? local + {self.index(6)} : row + {self.index(4)};",
            lambda: "if (cursor != local + 5 && cursor != row + 3) ++cursor;",
            lambda: f"std::swap(*cursor, local[{self.index(6)}]);",
            lambda: f"chosen = &{self.body(2)};",
            lambda: f"changed = &{target()};",
            lambda: f"{target()} = {self.body(2)};",
            lambda: f"{target()}.kick({self.of('float')});",
            lambda: f"{target()}.{self.random.choice(['tag', 'kind', 'id'])} = {self.of('long')};")

    def block(self, depth, jumps=(), counter=None):
        outer = self.jumps, self.counters
        self.jumps, self.counters = self.jumps + list(jumps), self.counters + ([counter] if counter else [])
        text = "{\n" + "\n".join(self.statement(depth - 1) for _ in range(self.random.randint(1, 3))) + "\n}"
        self.jumps, self.counters = outer
        return text

    def loop(self, depth):
        k = self.new_name("k")
        kind = self.random.choice(["int", "int", "long", "unsigned", "unsigned long", "unsigned char"])
        bound = self.pick(lambda: str(self.random.randint(0, 20)), lambda: "level", lambda: "(in.ints[i] & 7)", lambda: "i % 6")
        body = self.block(depth, ["break;", "continue;"], k)
        return self.random.choice([
            f"for ({kind} {k} = {self.index(3)}; {k} < {bound}; ++{k}) {body}",
            f"for ({kind} {k} = 0; {k} != {bound}; {k}++) {body}",
            f"for ({kind} {k} = 1; {k} <= {bound}; {k} += level + 1) {body}",
            f"for (int {k} = {bound}; {k} >= -1; {k} -= 2) {body}",
            f"{{ int {k} = 0; while ({k}++ < 5 && {self.condition(1)}) {body} hash += {k}; }}",
            f"{{ int {k} = 0; do {body} while (++{k} < {bound}); }}",
            f"for (const signed char {k} : std::span(in.bytes).subspan(i, level)) {body}"])

    def switch(self, depth):
        labels = [f"case {k}" for k in self.random.sample(range(6), 3)] + ["default"]
        cases = "".join(f"{label}: {self.block(depth, ['break;'])} {self.random.choice(['break;', 'break;', ''])}\n" for label in labels)
        return f"switch ({self.index(6)}) {{\n{cases}}}"

    def skipped_block(self, depth):
        label = self.new_name("after")
        return f"{{ {self.block(depth, [f'goto {label};'])} {label}:; }}"

    def statement(self, depth):
        if depth <= 0 or self.random.random() < 0.4:
            return f"if {self.condition(1)} {self.random.choice(self.jumps)}" if self.random.random() < 0.2 else self.assignment()
        return self.pick(lambda: f"if {self.condition(2)} {self.block(depth)}", lambda: self.loop(depth), lambda: self.loop(depth),
                         lambda: f"if {self.condition(2)} {self.block(depth)} else {self.block(depth)}",
                         lambda: self.switch(depth), lambda: self.skipped_block(depth))

    def text(self):
        declarations = " ".join(f"{kind} {name} = in.bytes[i + {k}];" for k, (name, kind) in enumerate(self.variables.items()))
        results = " ".join(f"hash = hash * 33 + {f'bits_of({name})' if kind in REALS else name};" for name, kind in self.variables.items())
        statements = "\n".join(self.statement(3) for _ in range(self.random.randint(2, 4)))
        return f"""
static void seed_{self.seed}(const orime::device* where, const inputs& in, outputs& out) {{
const int level = in.level;
const body copied = in.bodies[3];
const float* raw = in.floats.data();
const std::span<const double> view(in.doubles);
run(where, in, [&, {self.random.choice(['level', 'copied', 'raw, view'])}]({self.random.choice(INDEX_TYPES)} i) {{
{declarations}
unsigned long hash = 0;
double local[6] = {{1, 2}};
double* const row = &out.rows[i * row_length];
double* cursor = local;
body own = in.bodies[i], pair[2] = {{own, copied}};
const body* chosen = &own;
body* changed = pair;
[&] {{
{statements}
}}();
{results}
out.hashes[i] = hash + bits_of(local[i % 6]) + bits_of(own.momentum(i)) + own.id + pair[i % 2].tag + bits_of(pair[1].v[i % 3]);
}});
}}"""


def main(first, count, path):
    seeds = range(int(first), int(first) + int(count))
    cases = ", ".join(f"{{{seed}, seed_{seed}}}" for seed in seeds)
    with open(path, "w", encoding="utf-8") as file:
        file.write('#include "tests/ordinary/random/harness.hpp"\nnamespace random_ordinary {')
        file.writelines(Kernel(seed).text() for seed in seeds)
        file.write(f"\nconst std::vector<random_case> cases{{{cases}}};\n}}\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
