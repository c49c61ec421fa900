"""Seeded, well-typed Pig scripts and their tables, whose results the manual fully determines.

Fractions are halves and quarters, so that sums are exact in any order. Equal values print alike,
so that it does not matter which of them stands for a group.
"""

import random
import re
from dataclasses import dataclass

INTEGERS = ("int", "long")
NUMBERS = (*INTEGERS, "float", "double")
COMMON = (*INTEGERS, "double", "chararray")
RARE = ("float", "boolean", "datetime", "biginteger", "bigdecimal")
SCALARS = (*COMMON, *RARE)
WORDS = ("ash", "Birch", "cedar", "a longer name than twelve", "é", "7", "wide " * 15)
COLUMNS = ("int", "chararray", "long", "double", "int")
SMALL = 60  # the most rows in an input whose work grows faster than they do


@dataclass(frozen=True)
class Field:
    name: str
    type: str
    inner: tuple = ()  # a bag's or a tuple's fields


@dataclass(frozen=True)
class Relation:
    name: str
    fields: tuple
    rows: int  # at most
    ordered: bool  # a STORE after JOIN or CROSS writes rows as they come


def scalars(fields, types=SCALARS):
    return [field for field in fields if field.type in types]


def bags(fields):
    return [field for field in fields if field.type == "bag" and scalars(field.inner)]


class Script:
    """`text` reads `tables`, of which the larger has about `rows`, and stores each of `outputs`."""

    def __init__(self, seed, rows=24):
        self.random = random.Random(seed)
        self.prefix = f"{seed}_"
        self.names = 0
        self.lines, self.tables, self.relations = [], {}, []
        self.most_rows = max(2000, 2 * rows)
        self.load(self.random.randint(0, 24))
        self.load(self.random.randint(rows - 24, rows))
        operators = [self.filter, self.foreach, self.group, self.summarise, self.join] * 2
        operators += [self.group, self.union, self.distinct, self.top, self.rank, self.order]
        operators += [self.limit, self.split, self.cube, self.explode, self.pack, self.by_position]
        operators += [self.sessions, self.regroup]
        for _ in range(self.random.randint(3, 8)):
            self.choose(operators)()
        self.outputs = {f"{relation.name}_out": relation for relation in self.relations[-3:]}
        self.lines += [f"STORE {r.name} INTO '{name}';" for name, r in self.outputs.items()]
        self.text = "\n".join(self.lines) + "\n"

    def choose(self, options):
        return self.random.choice(options)

    def chance(self, share):
        return self.random.random() < share

    def fresh(self, letter):
        self.names += 1
        return f"{letter}{self.prefix}{self.names}"

    def field(self, kind):
        return Field(self.fresh("f"), kind)

    def kinds(self, count):
        return [self.choose(COMMON if self.chance(0.75) else RARE) for _ in range(count)]

    def add(self, text, fields, rows):
        """Makes known the relation that a statement defines, and gives it."""
        words = set(re.findall(r"\w+", text))
        ordered = not words & {"JOIN", "CROSS"} and all(
            r.ordered for r in self.relations if r.name in words
        )
        self.relations.append(Relation(self.fresh("r"), tuple(fields), rows, ordered))
        return self.relations[-1]

    def define(self, text, fields, rows):
        relation = self.add(text, fields, rows)
        self.lines.append(f"{relation.name} = {text};")
        return relation

    def source(self, most_rows=None):
        most_rows = most_rows or self.most_rows
        fit = [r for r in self.relations if scalars(r.fields) and r.rows <= most_rows]
        return fit[-1] if self.chance(0.6) else self.choose(fit)

    def value(self, kind):
        number = self.random.randint(-2, 5)
        most_digits = {"int": 5, "long": 11, "double": 9, "biginteger": 25}.get(kind)
        if most_digits and self.chance(0.15):
            number *= self.random.randrange(10 ** self.random.randint(1, most_digits))
        if kind in ("float", "double", "bigdecimal"):
            return str(number / 2)
        return {
            "chararray": self.choose(WORDS),
            "boolean": str(number > 1).lower(),
            "datetime": f"2031-05-0{number + 3}T07:0{abs(number)}:00.000Z",
        }.get(kind, str(number))

    def table(self, kinds, rows):
        file, ending = self.fresh("t") + ".tsv", self.choose(["\n", "\n", "\r\n"])
        self.tables[file] = "".join(
            "\t".join("" if self.chance(0.15) else self.value(kind) for kind in kinds) + ending
            for _ in range(rows)
        )
        return file

    def load(self, rows):
        kinds = [*COLUMNS, *self.random.sample(RARE, 2)]
        file, fields = self.table(kinds, rows), [self.field(kind) for kind in kinds]
        if self.chance(0.7):
            schema = ", ".join(f"{field.name}:{field.type}" for field in fields)
            self.define(f"LOAD '{file}' AS ({schema})", fields, rows)
        else:
            casts = ", ".join(f"({f.type})${i} AS {f.name}" for i, f in enumerate(fields))
            self.define(f"FOREACH (LOAD '{file}') GENERATE {casts}", fields, rows)

    def literal(self, kind):
        spellings = {"chararray": "'{}'", "long": "{}L", "float": "{}F", "datetime": "ToDate('{}')"}
        spellings |= {"biginteger": "((biginteger)'{}')", "bigdecimal": "((bigdecimal)'{}')"}
        return spellings.get(kind, "{}").format(self.value(kind))

    def expression(self, fields, kind, depth=2):
        named = [field.name for field in scalars(fields, [kind])]
        if depth == 0 or self.chance(0.35):
            return self.choose(named) if named and self.chance(0.85) else self.literal(kind)
        a, b = (self.expression(fields, kind, depth - 1) for _ in range(2))
        test, n = self.condition(fields, depth - 1), self.expression(fields, "int", depth - 1)
        if self.chance(0.3) or kind == "boolean":
            return self.choose([f"({test} ? {a} : {b})", f"(CASE WHEN {test} THEN {a} END)"])
        sums = [f"({a} + {b})", f"({a} - {b})"]
        quotients = [f"({a} / {b})", f"({a} % 3)"]
        other = self.expression(fields, self.choose(SCALARS), 0)
        forms = {
            "chararray": [f"UPPER({a})", f"CONCAT({a}, {b})", f"((chararray){other})"],
            "int": [*sums, *quotients, f"(CASE {a} WHEN 1 THEN {b} ELSE {n} END)"],
            "long": [*sums, *quotients, f"({a} + {n})", f"SIZE((chararray){other})"],
            "double": [*sums, f"({n} + 0.5)", f"ABS({a})"],
            "datetime": [f"AddDuration({a}, 'P1D')", f"ToDate((long){n})"],
        }
        return self.choose(forms.get(kind, sums))

    def condition(self, fields, depth=1):
        if depth and self.chance(0.4):
            a, b = (self.condition(fields, depth - 1) for _ in range(2))
            return self.choose([f"({a} AND {b})", f"({a} OR {b})", f"(NOT {a})"])
        field = self.choose(scalars(fields))
        if self.chance(0.2):
            return f"({field.name} IS {self.choose(['', 'NOT '])}NULL)"
        if self.chance(0.15):
            return f"({field.name} IN ({self.literal(field.type)}, {self.literal(field.type)}))"
        if field.type == "chararray" and self.chance(0.3):
            return f"({field.name} MATCHES '.*[a-c].*')"
        signs = ["==", "!="] + ["<", ">="] * (field.type != "boolean")
        return f"({field.name} {self.choose(signs)} {self.expression(fields, field.type, depth)})"

    def items(self, fields, count):
        return [(self.expression(fields, kind), [self.field(kind)]) for kind in self.kinds(count)]

    @staticmethod
    def generate(items):
        texts = (f"{text} AS ({', '.join(f.name for f in made)})" for text, made in items)
        return "GENERATE " + ", ".join(texts), [field for _, made in items for field in made]

    def renamed(self, fields):
        return [Field(self.fresh("f"), field.type, field.inner) for field in fields]

    def filter(self):
        source = self.source()
        condition = self.condition(source.fields, 2)
        if bags(source.fields) and self.chance(0.7):
            test = self.choose(["COUNT({}) > 1", "NOT IsEmpty({})", "SIZE({}) < 3"])
            condition = test.format(self.choose(bags(source.fields)).name)
        self.define(f"FILTER {source.name} BY {condition}", source.fields, source.rows)

    def foreach(self):
        source = self.source()
        items = self.items(source.fields, 3)
        if self.chance(0.3):
            total = self.define(
                f"FOREACH (GROUP {source.name} ALL) GENERATE COUNT_STAR({source.name}) AS n",
                [Field("n", "long")],
                1,
            )
            items.append((f"{total.name}.n + 1", [self.field("long")]))
        text, fields = self.generate(items)
        self.define(f"FOREACH {source.name} {text}", fields, source.rows)

    def keys(self, relations):
        shared = set.intersection(*({f.type for f in scalars(r.fields)} for r in relations))
        kinds = self.random.sample(sorted(shared), min(len(shared), self.choose([1, 1, 2])))
        lists = [[self.choose(scalars(r.fields, [kind])).name for kind in kinds] for r in relations]
        return kinds, [
            f"{r.name} BY ({', '.join(names)})" for r, names in zip(relations, lists, strict=True)
        ]

    def group(self):
        inputs = list(dict.fromkeys(self.source() for _ in range(self.choose([1, 1, 2, 3]))))
        kinds, clauses = self.keys(inputs)
        if not kinds or (len(inputs) == 1 and self.chance(0.2)):
            inputs, kinds, clauses = inputs[:1], ["chararray"], [f"{inputs[0].name} ALL"]
        if len(inputs) > 1:
            clauses = [clause + self.choose(["", "", " INNER"]) for clause in clauses]
        key = Field("group", kinds[0]) if len(kinds) == 1 else Field("group", "tuple")
        fields = [key, *(Field(r.name, "bag", r.fields) for r in inputs)]
        grouped = self.define(f"GROUP {', '.join(clauses)}", fields, sum(r.rows for r in inputs))
        if len(kinds) > 1 or self.chance(0.7):
            self.summarise(grouped, [self.field(kind) for kind in kinds])

    def nested(self, bag, block):
        """Adds operators on the bag to the block, and gives the last one's result."""
        for _ in range(self.choose([0, 1, 1, 2, 3])):
            name, inner = self.fresh("n"), bag.inner
            if len(scalars(inner)) < len(inner) or self.chance(0.2):
                text, inner = self.generate(self.items(inner, 2))
                block.append(f"{name} = FOREACH {bag.name} {text};")
            elif self.chance(0.4):
                block.append(f"{name} = FILTER {bag.name} BY {self.condition(inner)};")
            elif self.chance(0.4):
                block.append(f"{name} = DISTINCT {bag.name};")
            elif self.chance(0.2):
                block.append(f"{name} = LIMIT {bag.name} {self.random.randint(1, 3)};")
            elif self.chance(0.3):
                block.append(f"{name} = ORDER {bag.name} BY {self.sort_keys(inner)};")
            else:
                block.append(f"{name}s = ORDER {bag.name} BY {self.sort_keys(inner)};")
                block.append(f"{name} = LIMIT {name}s {self.random.randint(1, 3)};")
            bag = Field(name, "bag", tuple(inner))
        return bag

    def aggregate(self, bag):
        field = self.choose(scalars(bag.inner))
        calls = {f"COUNT({bag.name})": "long", f"COUNT_STAR({bag.name})": "long"}
        column = f"{bag.name}.{field.name}"
        calls |= {f"COUNT({column})": "long", f"SIZE({bag.name})": "long"}
        if field.type != "boolean":
            calls |= {f"MIN({column})": field.type, f"MAX({column})": field.type}
        if field.type in ("biginteger", "bigdecimal"):
            calls[f"SUM({column})"] = field.type
        if field.type in NUMBERS:
            calls[f"SUM({column})"] = "long" if field.type in INTEGERS else "double"
            calls[f"ROUND(AVG({column}))"] = "long"
            calls[f"FLATTEN(datafu.pig.stats.Median({column}))"] = "double"
        if field.type == "chararray":
            calls[f"SUBSTRING(BagToString({column}), 0, 40)"] = "chararray"
        text, kind = self.choose(list(calls.items()))
        return text, [self.field(kind)]

    def summarise(self, source=None, key=None):
        source = source or self.source()
        if not bags(source.fields):
            return
        block, rows = [], source.rows
        items = [("FLATTEN(group)", key)] if key else self.items(source.fields, 1)
        for _ in range(self.choose([1, 1, 2, 3])):
            bag = self.nested(self.choose(bags(source.fields)), block)
            if self.chance(0.55):
                items.append(self.aggregate(bag))
            elif self.chance(0.6) and rows <= 100:
                items.append((f"FLATTEN({bag.name})", self.renamed(bag.inner)))
                rows *= 8
            else:
                items.append((bag.name, self.renamed([bag])))
        text, fields = self.generate(items)
        self.define(f"FOREACH {source.name} {{ {' '.join(block)} {text}; }}", fields, rows)

    def copy(self, source):
        text, fields = self.generate([(f.name, self.renamed([f])) for f in source.fields])
        return self.define(f"FOREACH {source.name} {text}", fields, source.rows)

    def join(self):
        left, right = self.copy(self.source(SMALL)), self.copy(self.source(SMALL))
        kinds, clauses = self.keys([left, right])
        side = self.choose(["", "", " LEFT", " RIGHT", " FULL"])
        text = (
            f"JOIN {clauses[0]}{side}, {clauses[1]}"
            if kinds and self.chance(0.85)
            else f"CROSS {left.name}, {right.name}"
        )
        rows = (left.rows + 1) * (right.rows + 1)
        self.copy(self.define(text, left.fields + right.fields, rows))

    def flat(self, kinds):
        source = self.source()
        items = [(self.expression(source.fields, k), [self.field(k)]) for k in kinds]
        text, fields = self.generate(items)
        return self.define(f"FOREACH {source.name} {text}", fields, source.rows)

    def union(self):
        kinds = self.kinds(3)
        a, b = self.flat(kinds), self.flat(kinds)
        rows = a.rows + b.rows
        if self.chance(0.7):
            self.define(f"UNION {a.name}, {b.name}", a.fields, rows)
        else:
            self.define(f"UNION ONSCHEMA {a.name}, {b.name}", a.fields + b.fields, rows)

    def distinct(self):
        source = self.flat(self.kinds(2))
        self.define(f"DISTINCT {source.name}", source.fields, source.rows)

    def sort_keys(self, fields):
        """Some of the fields, so that there may be ties."""
        shuffled = self.random.sample(list(fields), self.random.randint(1, len(fields)))
        return ", ".join(field.name + self.choose(["", " DESC"]) for field in shuffled)

    def top(self):
        source = self.flat(self.kinds(3))
        ordered = f"ORDER {source.name} BY {self.sort_keys(source.fields)}"
        self.define(f"LIMIT ({ordered}) {self.random.randint(1, 9)}", source.fields, 9)

    def rank(self):
        source = self.flat(self.kinds(2))
        keys = f" BY {self.sort_keys(source.fields)}"
        fields = [Field(f"rank_{source.name}", "long"), *source.fields]
        text = f"RANK {source.name}" + self.choose(["", keys, keys + " DENSE"])
        self.define(text, fields, source.rows)

    def order(self):
        source = self.source()
        keys = self.sort_keys(scalars(source.fields))
        self.define(f"ORDER {source.name} BY {keys}", source.fields, source.rows)

    def limit(self):
        source, count = self.source(), self.random.randint(1, 9)
        self.define(f"LIMIT {source.name} {count}", source.fields, source.rows)

    def split(self):
        source = self.source()
        a, b, rest = (self.add(source.name, source.fields, source.rows).name for _ in range(3))
        tests = [self.condition(source.fields) for _ in range(2)]
        self.lines.append(
            f"SPLIT {source.name} INTO {a} IF {tests[0]}, {b} IF {tests[1]}, {rest} OTHERWISE;"
        )

    def cube(self):
        kinds = ["chararray", "chararray", "long"]
        source = self.flat(kinds)
        a, b, n = (field.name for field in source.fields)
        cube = f"CUBE {source.name} BY {self.choose(['CUBE', 'ROLLUP'])}({a}, {b})"
        made = [self.field(kind) for kind in kinds]
        text, fields = self.generate([("FLATTEN(group)", made[:2]), (f"SUM(cube.{n})", made[2:])])
        self.define(f"FOREACH ({cube}) {text}", fields, 4 * source.rows)

    def explode(self):
        source, kind = self.source(), self.choose(SCALARS)
        a, b = (self.expression(source.fields, kind) for _ in range(2))
        words = f"SUBSTRING({self.expression(source.fields, 'chararray')}, 0, 12)"
        bags_made = [
            (f"FLATTEN(TOBAG({a}, {b}))", [self.field(kind)]),
            (f"FLATTEN(TOKENIZE({words}))", [self.field("chararray")]),
        ]
        items = self.items(source.fields, 1) + self.random.sample(bags_made, self.choose([1, 2]))
        text, fields = self.generate(items)
        self.define(f"FOREACH {source.name} {text}", fields, 6 * source.rows)

    def pack(self):
        """Puts values in a tuple and a map, makes a key of the tuple, and takes them out again."""
        source, kinds = self.source(), self.kinds(3)
        a, b, c = (self.expression(source.fields, kind) for kind in kinds)
        packed = f"FOREACH {source.name} GENERATE TOTUPLE({a}, {b}) AS t, TOMAP('k', {c}) AS m"
        step = self.choose(["{}", "DISTINCT ({})", "ORDER ({}) BY t"]).format(packed)
        made = [self.field(kind) for kind in kinds]
        text, fields = self.generate([("FLATTEN(t)", made[:2]), (f"({kinds[2]})m#'k'", made[2:])])
        self.define(f"FOREACH ({step}) {text}", fields, source.rows)

    def by_position(self):
        """Joins rows with no schema."""
        loads = [f"(LOAD '{self.table(COLUMNS, 12)}')" for _ in range(2)]
        joined = f"JOIN {loads[0]} BY $0, {loads[1]} BY $4"
        places = self.random.sample(list(enumerate(COLUMNS * 2)), 3)
        text, fields = self.generate([(f"({k})${i}", [self.field(k)]) for i, k in places])
        self.define(f"FOREACH ({joined}) {text}", fields, 12 * 12)

    def sessions(self):
        source = self.flat(["long", *self.kinds(2)])
        time, member, _ = (field.name for field in source.fields)
        known = self.define(f"FILTER {source.name} BY {time} >= 0", source.fields, source.rows)
        function, tagged = self.fresh("Sessions"), self.fresh("s")
        made = [self.field("long"), self.field("long")]
        text, fields = self.generate([("MIN(rows.$0)", made[:1]), ("COUNT(rows)", made[1:])])
        self.lines += [
            f"DEFINE {function} datafu.pig.sessions.Sessionize('1s');",
            f"{tagged} = FOREACH (GROUP {known.name} BY {member}) {{"
            f" sorted = ORDER {known.name} BY {time}; GENERATE FLATTEN({function}(sorted)); }};",
        ]
        summary = f"FOREACH (GROUP {tagged} BY $3) {text.replace('rows', tagged)}"
        self.define(f"ORDER ({summary}) BY *", fields, source.rows)

    def regroup(self):
        source = self.flat(self.kinds(2))
        outer, inner = source.fields
        bag, made = source.name, [self.field(k) for k in (outer.type, inner.type, "long")]
        finer = f"FLATTEN(datafu.pig.bags.BagGroup({bag}, {bag}.{inner.name}))"
        groups = f"FOREACH (GROUP {bag} BY {outer.name}) GENERATE group, {finer}"
        text, fields = self.generate([("$0", made[:1]), ("$1", made[1:2]), ("COUNT($2)", made[2:])])
        self.define(f"FOREACH ({groups}) {text}", fields, source.rows)
