#!/usr/bin/env python3
"""generate.py FIRST COUNT FILE: writes the random kernels of these seeds as C++, for harness.hpp."""

import sys
from contextlib import contextmanager
from pathlib import Path
from random import Random

from expressions import FIELDS, NUMBERS, REALS, Expressions, Value, cast

LAYOUTS = ["aos"] * 4 + ["soa"] * 3 + ["aosoa<4>", "aosoa<16>", "automatic"]
ARGUMENTS = "auto in, auto out, auto pairs, auto counts, auto scale"


class Kernel:
    """Item `at` alone touches out[at], pairs[2 * at] and pairs[2 * at + 1], so nothing races."""

    def __init__(self, seed):
        self.random = Random(seed)
        self.lines = []
        self.names = 0
        self.values = [Value("scale", "double")]
        self.variables = []
        self.expressions = Expressions(self.random, self.values, elementary=2 if self.random.random() < 0.06 else 0)
        self.of = self.expressions.of
        self.uses_slow_parts = self.random.random() < 0.15  # They keep a CPU from vectorising.

    def line(self, text):
        self.lines.append(text)

    def name(self):
        self.names += 1
        return f"v{self.names}"

    @contextmanager
    def scope(self, opener, closer):
        values, variables = len(self.values), len(self.variables)
        self.line(opener)
        yield
        self.line(closer)
        del self.values[values:], self.variables[variables:]

    def enter_item(self, position):
        self.line(f"const auto at = {position};")
        self.values.append(Value("at", "i64"))
        where = self.random.choice(["at", "in.size() - 1 - at", "orime::cast<u32>(near.k) % in.size()"])
        self.line(f"auto near = in[at]; auto far = in[{where}]; auto& mine = out[at];")
        for field, type in FIELDS.items():
            self.values.append(Value(f"{self.random.choice(['near', 'near', 'far'])}.{field}", type))
        self.values.append(Value("near.row[at % 3]", "float"))

    def own_place(self):
        fields = [Value(f"mine.{field}", type) for field, type in FIELDS.items()]
        others = [Value(f"pairs[2 * at + {k}]", "double") for k in ("0", "1", "(near.c & 1)")]
        return self.random.choice(fields + others + [Value("mine.row[near.c % 3]", "float")])

    def declare(self, type, text):
        variable = Value(self.name(), type)
        self.line(f"auto {variable.text} = orime::local(at, {text});")
        self.values.append(variable)
        self.variables.append(variable)

    def assign(self, target):
        signs = ["=", "+=", "-=", "*="] if target.type in REALS + ["u32", "u64"] else ["=", "^="]
        self.line(f"{target.text} {self.random.choice(signs)} {self.of(target.type)};")

    def complex_product(self):
        type, (real, imaginary) = self.random.choice(
            [("double", ["mine.x", "mine.y"]), ("float", ["mine.u", "mine.v"])]
            + [("double", ["pairs[2 * at]", "pairs[2 * at + 1]"])]
        )
        a, b = self.random.choice([(real, imaginary), ("near.x", "near.y"), ("near.u", "near.v")])
        self.line(f"{{ const auto a = {cast(type, a)}, b = {cast(type, b)}, c = {self.of(type, 0)}, d = {self.of(type, 0)};")
        self.line(f"{real} = a * c - b * d; {imaginary} = a * d + b * c; }}")

    def slow_part(self):
        if self.random.random() < 0.5:
            which = self.random.randrange(4)
            operation = ["add", "min", "max", "xor"][which]
            return self.line(f"orime::atomic_{operation}(counts[{4 * which} + ({self.of('u8', 1)} & 3)], {self.of('i64')});")
        name, type = self.name(), self.random.choice(NUMBERS)
        self.line(f"auto {name} = orime::local_array<{type}, 4>(at);")
        is_fixed = self.random.random() < 0.5  # With constant subscripts, the kernel may be vectorised.
        for _ in range(3):
            subscript = self.random.randrange(4) if is_fixed else f"{self.of('u8', 1)} & 3"
            self.line(f"{name}[{subscript}] = {self.of(type, 2)};")
        self.values.extend(Value(f"{name}[{subscript}]", type) for subscript in (range(4) if is_fixed else ["at & 3"]))

    def control(self, depth):
        name = self.name()
        choice = self.random.randrange(5)
        if choice < 2:
            with self.scope(f"orime::when({self.of('bool')}, [&] {{", "}, [&] {" if choice else "});"):
                self.block(depth - 1)
            if choice:
                with self.scope("", "});"):
                    self.block(depth - 1)
        elif choice < 4:
            bound = f"{self.of('u8', 1)} & 3"
            bounds = self.random.choice([f"0, {bound}", f"{bound}, -2, -2", "0, 2", f"-3, 3, {bound}"])
            with self.scope(f"for (auto {name} : orime::range({bounds.replace('0, 2', 'at * 0, 2')})) {{", "}"):
                self.values.append(Value(name, "i64"))
                self.block(depth - 1)
        else:
            self.line(f"auto {name} = orime::local(at, 0);")
            with self.scope(f"orime::repeat_while([&] {{ return ({name}++ < 3) & {self.of('bool', 2)}; }}, [&] {{", "});"):
                self.block(depth - 1)

    def block(self, depth, least=1):
        for _ in range(self.random.randint(least, least + 2)):
            choice = self.random.random()
            if choice < 0.2 and depth > 0:
                self.control(depth)
            elif choice < 0.4 and self.variables:
                self.assign(self.random.choice(self.variables))
            elif choice < 0.55:
                type = self.random.choice(NUMBERS)
                self.declare(type, self.of(type))
            elif choice < 0.62:
                place = self.own_place()
                self.declare(place.type, place.text)
            elif choice < 0.68:
                self.complex_product()
            elif choice < 0.8 and self.uses_slow_parts:
                self.slow_part()
            else:
                self.assign(self.own_place())

    def finish_item(self):
        """No variable is left for the compilers to drop."""
        for variable in self.variables:
            self.line(f"mine.m ^= fingerprint({variable.text});")
        self.assign(self.own_place())

    def ending(self):
        """The call that ends the loop, with {} for the kernel."""
        pick = self.random.choice
        summed = pick(["float", "double", "double", "u32", "u64", "bool"])
        term = f"tame({self.of(summed)})" if summed in REALS else self.of(summed)
        other = self.of(pick(NUMBERS[:-1]))
        call, result = pick(
            [("run({})", None)] * 5
            + [
                ("sum({})", term),
                (pick(["min({})", "max({})"]), other),
                (f"reduce(orime::op::{pick(['argmin', 'argmax'])}, {{}})", other),
                ("reduce(std::tuple(orime::op::sum, orime::op::max), {})", f"std::make_tuple({term}, {other})"),
                (f"exclusive_scan(data.sums<{'i64' if summed == 'bool' else summed}>(), {{}})", term),
            ]
        )
        if result:
            self.line(f"return {result};")
        return call

    def plain_loop(self):
        rows, columns = self.random.randint(1, 30), self.random.choice([1, 7, 32, 45, 257])
        extents, indices, position = self.random.choice(
            [(f"{rows * columns}", "auto i", "i")] * 3
            + [
                (f"{rows}, orime::range(1, {columns + 1})", "auto i, auto j", f"i * {columns} + j - 1"),
                (f"orime::range({rows * columns - 1}, -1, -{self.random.randint(1, 3)})", "auto i", "i"),
            ]
        )
        self.enter_item(position)
        self.block(self.random.choice([0, 1, 2]), least=3)
        self.finish_item()
        return rows * columns, f"loop({extents})", indices, self.ending()

    def gang_step(self, lanes, tile_type):
        with self.scope("gang.each([&](auto lane) {", "});"):
            self.enter_item(f"t * {lanes} + lane")
            writes_tile = self.random.random() < 0.5
            neighbour = "lane" if writes_tile else f"(lane * 3 + {self.random.randrange(lanes)}) % {lanes}"
            self.values += [Value(f"tile[{neighbour}]", tile_type), Value("own[lane]", tile_type)]
            self.variables.append(self.values[-1])
            self.block(1)
            if writes_tile:
                self.line(f"tile[lane] = {self.of(tile_type)};")
            self.finish_item()

    def gang_loop(self):
        gangs, lanes = self.random.randint(1, 9), self.random.choice([1, 5, 32, 48, 100])
        type = self.random.choice(NUMBERS[:-1])
        self.line(f"auto tile = orime::shared<{type}, {lanes}>(gang);")
        self.line(f"auto own = orime::per_lane(gang, {cast(type, 't')});")
        self.values.append(Value("t", "i64"))
        for _ in range(self.random.randint(2, 3)):
            repeat = self.random.choice(["{", "{", "for ([[maybe_unused]] auto pass : orime::range(0, t % 3)) {"])
            with self.scope(repeat, "}"):
                self.gang_step(lanes, type)
            if self.random.random() < 0.5:
                name = self.name()
                term = f"tame({cast('double', 'own[lane]')} + tile[lane])"
                self.line(f"const auto {name} = gang.{self.random.choice(['sum', 'max'])}([&](auto lane) {{ return {term}; }});")
                self.values.append(Value(name, "double"))
        call = self.random.choice(["run({})", "sum({})"])
        if call != "run({})":
            self.line(f"return tame({self.of('double')});")
        return gangs * lanes, f"loop({gangs}).gangs({lanes})", "auto gang, auto t", call


def source_of(seed):
    kernel = Kernel(seed)
    items, loop, indices, call = kernel.gang_loop() if kernel.random.random() < 0.15 else kernel.plain_loop()
    layouts = ", ".join(f"orime::{kernel.random.choice(LAYOUTS)}" for _ in range(2))
    body = "\n".join([f"[]({indices}, {ARGUMENTS}) {{", *kernel.lines, "}"])
    launch = f"orime::{loop}.on(device).with(data.in, data.out, data.pairs, data.counts, 0.37).{call.replace('{}', body)}"
    return (
        f"const trial seed_{seed}({seed}, [](const orime::device& device) {{\n"
        f"arrays<{layouts}> data({seed}, {items});\n"
        + (f"{launch};\nreturn data.outcome();" if call.startswith("run") else f"return data.outcome({launch});")
        + "\n});\n"
    )


def main():
    first, count, file = int(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3])
    kernels = "\n".join(source_of(seed) for seed in range(first, first + count))
    file.write_text(f'#include "tests/random/harness.hpp"\n\nnamespace random_test {{\n\n{kernels}\n}}\n')


if __name__ == "__main__":
    main()
