"""A scorer that is one C99 header, with no allocation."""

import math
import re
from collections.abc import Iterator, Sequence
from string import Template

from ..errors import InputError, Option
from ..model.centres import MOST_MOVED
from ..oracle.formats import BINARY32
from .arithmetic import Spelling
from .description import Addend, Description, Field, require_encodable
from .samples import samples

TEMPLATE = Template("""\
/* $title
 *
 *     const ${p}_field record[] = {${P}_TEXT("colour", "red"), ${P}_NUMBER("size", 2.5)};
 *     $real probability;
 *     const char *fault = ${p}_predict(record, 2, &probability);
 *
 * The fault is NULL, or the name of what could not be scored. Link with -lm.
 * To test it: cc -x c -D${P}_MAIN THIS_FILE -lm && ./a.out
 */
#ifndef ${P}_H
#define ${P}_H

#include <float.h>
#include <math.h>
#include <stddef.h>
#include <string.h>

#if ${limits}_MANT_DIG < $bits
#error "floats here are too short: export the model again with --float32"
#endif

typedef struct {
    const char *name, *text;
    $real number;
    long long integer; /* It stays exact until its centre is subtracted. */
    char kind;
} ${p}_field;

#define ${P}_TEXT(name, value) {name, value, 0, 0, 't'}
#define ${P}_NUMBER(name, value) {name, NULL, ($real)(value), 0, 'n'}
#define ${P}_INTEGER(name, value) {name, NULL, 0, value, 'i'}

static inline const ${p}_field *${p}_find(const ${p}_field *record, size_t n, const char *name) {
    for (size_t i = 0; i < n; i++)
        if (strcmp(record[i].name, name) == 0) return &record[i];
    return NULL;
}

/* Or NaN, if the value is missing or is text. */
static inline $real ${p}_number(const ${p}_field *field) {
    if (!field || field->kind == 't') return ($real)NAN;
    const $real value = field->kind == 'i' ? ($real)field->integer : field->number;
    return $is_value ? value : ($real)NAN;
}

static inline $real ${p}_minus(const ${p}_field *field, long long centre) {
    if (field->kind != 'i' || (field->integer < 0) != (centre < 0))
        return ${p}_number(field) - ($real)centre;
    return ($real)(field->integer - centre);
}

static inline int ${p}_is_text(const ${p}_field *field, const char *level) {
    if (!field || field->kind != 't' || !field->text) return 0;
$compare
}

static inline int ${p}_is_code(const ${p}_field *field, long long code) {
    if (field && field->kind == 'i') return field->integer == code;
    return ${p}_number(field) == ($real)code && fabs$f(($real)code) * ${limits}_EPSILON < 2;
}

static inline $real ${p}_sigmoid($real z) {
    return z >= 0 ? 1 / (1 + exp$f(-z)) : exp$f(z) / (1 + exp$f(z));
}

static inline const char *${p}_predict(const ${p}_field *record, size_t count, $real *probability) {
    *probability = ($real)NAN;
$readings
    /* A term's name, its share of z, and the roundings that its input may add to that. */
    const struct { const char *name; $real share, slack; } terms[] = {
$addends    };
    $real z = 0, error = 0, largest = 0;
    const char *worst = terms[0].name;
    for (size_t i = 0; i < sizeof terms / sizeof terms[0]; i++) {
        const $real rounding = ${limits}_EPSILON / 2;
        const $real own = rounding * ($roundings * fabs$f(terms[i].share) + terms[i].slack);
        if (!isfinite(own)) return terms[i].name;
        if (i > 0 && own > largest) largest = own, worst = terms[i].name;
        z += terms[i].share;
        error += own;
    }
    if (!(${p}_sigmoid(error - fabs$f(z)) - ${p}_sigmoid(-fabs$f(z)) <= $most)) return worst;
    *probability = ${p}_sigmoid(z);
    return NULL;
}

/* 1 if all is well. The probabilities are correctly rounded, by purelr's oracle. */
static inline int ${p}_self_test(void) {
    $real got;
$samples    return 1;
}

#ifdef ${P}_MAIN
#include <stdio.h>
int main(void) {
    const int passes = ${p}_self_test();
    puts(passes ? "The scorer passes its checks." : "This scorer computes wrongly here.");
    return !passes;
}
#endif
#endif
""")
SAME = "    return strcmp(field->text, level) == 0;"
SAME_IN_LOWER_CASE = """\
    for (const char *c = field->text;; c++, level++) {
        if ((*c >= 'A' && *c <= 'Z' ? *c - 'A' + 'a' : *c) != *level) return 0;
        if (!*c) return 1;
    }"""


class _C(Spelling):
    def __init__(self, float32: bool, prefix: str):
        self.suffix, self.real = ("f", "float") if float32 else ("", "double")
        self.prefix = prefix

    def number(self, value: float) -> str:
        short = float(f"{BINARY32.rounded(value):.9g}")  # Nine digits tell every float apart.
        return repr(short) + "f" if self.suffix else repr(float(value))

    def lookup(self, effects: Sequence[float], index: str) -> str:
        return f"(const {self.real}[]){{{', '.join(map(self.number, effects))}}}[{index}]"

    def power(self, x: str, exponent: int) -> str:
        return f"pow{self.suffix}({x}, {exponent})"

    def function(self, name: str, x: str) -> str:
        return f"{name}{self.suffix}({x})"

    def centred(self, addend: Addend, product: str) -> str:
        if addend.exact_field is None:
            return super().centred(addend._replace(centre=float(addend.centre)), product)
        return f"{self.prefix}_minus(f{addend.exact_field}, {addend.centre}LL)"

    def reading(self, j: int, field: Field) -> Iterator[str]:
        name, p = _string(field.name), self.prefix
        yield f"const {p}_field *f{j} = {p}_find(record, count, {name});"
        if field.is_number:
            yield f"const {self.real} x{j} = {p}_number(f{j});"
            yield f"if (isnan(x{j})) return {name};"
            return
        texts = field.texts or {level: k for k, level in enumerate(field.levels)}
        tests = {f"{p}_is_text(f{j}, {_string(text)})": k for text, k in texts.items()}
        for code, k in field.codes.items():
            whole = f"{p}_is_code(f{j}, {int(code)})"
            other = f"{p}_number(f{j}) == {self.number(code)}"
            tests[whole if code.is_integer() else other] = k
        choices = "".join(f"\n        {test} ? {k} :" for test, k in tests.items())
        yield f"const int x{j} ={choices} -1;"
        yield f"if (x{j} < 0) return {name};"

    def term(self, addend: Addend) -> str:
        slack = self.number(addend.slack)
        if addend.exact_field is not None:
            slack = f"f{addend.exact_field}->kind == 'i' ? 0 : {slack}"
        return f"        {{{_string(addend.name)}, {self.addend(addend)}, {slack}}},\n"

    def sample(self, record: "dict[str, str | float]", true: float, error: float) -> str:
        macro, fields = self.prefix.upper(), []
        for name, value in record.items():
            if isinstance(value, str):
                fields.append(f"{macro}_TEXT({_string(name)}, {_string(value)})")
            elif value == int(value) and abs(value) < 2**63:
                fields.append(f"{macro}_INTEGER({_string(name)}, {int(value)})")
            else:
                fields.append(f"{macro}_NUMBER({_string(name)}, {value!r})")
        array = f"(const {self.prefix}_field[]){{{', '.join(fields)}}}" if fields else "NULL"
        limit = self.number(MOST_MOVED if self.suffix else error)
        return (
            f"    if ({self.prefix}_predict({array}, {len(fields)}, &got) ||\n"
            f"        fabs{self.suffix}(got - {self.number(true)}) > {limit}) return 0;\n"
        )


def as_c(description: Description, float32: bool, prefix: str) -> str:
    if not re.fullmatch(r"[a-z][a-z0-9_]*", prefix):
        raise InputError([Option("prefix"), " must be a name in lower case, such as risk_v2"])
    c = _C(float32, prefix)
    lines = [line for j, field in enumerate(description.fields) for line in c.reading(j, field)]
    marks = [m for m in description.sentinels if not float32 or math.isfinite(BINARY32.rounded(m))]
    tests = ["isfinite(value)", *(f"value != {c.number(mark)}" for mark in marks)]
    return TEMPLATE.substitute(
        title=description.title,
        p=prefix,
        P=prefix.upper(),
        real=c.real,
        f=c.suffix,
        limits="FLT" if float32 else "DBL",
        bits=24 if float32 else 53,
        is_value=" && ".join(tests),
        compare=SAME_IN_LOWER_CASE if description.ignore_case else SAME,
        readings="".join(f"    {line}\n" for line in lines or ["(void)record, (void)count;"]),
        addends="".join(map(c.term, description.addends)),
        roundings=description.roundings,
        most=c.number(MOST_MOVED),
        samples="".join(c.sample(*sample) for sample in samples(description)) or "    (void)got;\n",
    )


def _string(text: str) -> str:
    """In UTF-8. A question mark is escaped too, since two begin a trigraph."""
    codes = require_encodable(text).encode()
    letters = [chr(b) if 32 <= b < 127 and b not in b'"\\?' else f"\\{b:03o}" for b in codes]
    return '"' + "".join(letters) + '"'
