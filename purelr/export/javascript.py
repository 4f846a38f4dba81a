"""A scorer for a browser or Node."""

import json
from collections.abc import Sequence

from .arithmetic import Spelling
from .description import Description, Field
from .samples import samples

TEMPLATE = r"""// {title}
// predictProba takes an object of raw values, and throws for one that it cannot score.
"use strict";

function logOdds(record) {{
{readings}  const z =
    {addends};
  if (!Number.isFinite(z)) throw new RangeError("a term has no finite value for this record");
  return z;
}}

function predictProba(record) {{
  const z = logOdds(record);
  return z >= 0 ? 1 / (1 + Math.exp(-z)) : Math.exp(z) / (1 + Math.exp(z));
}}

function text(record, name) {{
  const value = record instanceof Map ? record.get(name) : record[name];
  const isUsable = ["string", "number", "bigint", "boolean"].includes(typeof value);
  return isUsable && value === value ? String(value).trim().replace(/\s+/g, " "){lower} : null;
}}

function number(record, name, takesTruth = true) {{
  const word = String(text(record, name)).toLowerCase();
  const given = record instanceof Map ? record.get(name) : record[name];
  const plain = {plain};
  const isNumber = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/.test(plain);
  const truth = takesTruth ? ["false", "true"].indexOf(word) : -1;
  const value = truth >= 0 ? truth : isNumber ? Number(plain) : NaN;
  if (Math.abs(value) < 1e300{sentinels}) return value;
  throw new RangeError(`${{name}} is missing, or is not a number: ${{String(given)}}`);
}}

function level(name, value, places) {{
  const place = new Map(places).get(value);
  if (place !== undefined) return place;
  throw new RangeError(`${{name}} is missing, or is not one of the model's levels`);
}}

function selfTest() {{
  // The probabilities are correctly rounded, by purelr's oracle.
  for (const [fields, truth, limit] of [
{samples}  ]) {{
    const error = Math.abs(predictProba(new Map(fields)) - truth);
    if (!(error <= limit)) throw new Error("this scorer computes wrongly here");
  }}
  return "The scorer passes its checks.";
}}

if (typeof module === "object") {{
  module.exports = {{ logOdds, predictProba, selfTest }};
  if (require.main === module) console.log(selfTest());
}}
"""
WITH_COMMA = 'typeof given === "string" ? word.replace(".", "!").replace(",", ".") : word'


class _JavaScript(Spelling):
    def lookup(self, effects: Sequence[float], index: str) -> str:
        return f"{_literal(list(effects))}[{index}]"

    def function(self, name: str, x: str) -> str:
        return f"Math.{name}({x})"


def as_javascript(description: Description) -> str:
    fields, sentinels = enumerate(description.fields), description.sentinels
    pairs = [[list(record.items()), *rest] for record, *rest in samples(description)]
    return TEMPLATE.format(
        title=description.title,
        readings="".join(f"  const x{j} = {_reading(field)};\n" for j, field in fields),
        addends=" +\n    ".join(map(_JavaScript().addend, description.addends)),
        lower=".toLowerCase()" if description.ignore_case else "",
        plain=WITH_COMMA if description.decimal == "," else "word",
        sentinels=f" && !{_literal(sentinels)}.includes(value)" if sentinels else "",
        samples="".join(f"    {_literal(pair)},\n" for pair in pairs),
    )


def _reading(field: Field) -> str:
    name = _literal(field.name)
    if field.is_number:
        return f"number(record, {name})"
    if field.texts:
        return f"level({name}, text(record, {name}), {_literal(list(field.texts.items()))})"
    truth = "" if field.takes_true_and_false else ", false"
    return f"level({name}, number(record, {name}{truth}), {_literal(list(field.codes.items()))})"


def _literal(value: object) -> str:
    """With no <, so that it cannot end a script element."""
    return json.dumps(value).replace("<", "\\u003c")
