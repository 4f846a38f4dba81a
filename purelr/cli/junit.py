"""A run of the conformance suite as JUnit XML, which most CI services display."""

import re
from xml.etree import ElementTree

from ..oracle.conformance import Conformance

NOT_XML = re.compile("[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


def junit(score: Conformance) -> str:
    """A surprise is a failure. An unsupported case, or an expected failure, is skipped."""
    surprises = {result.name for result in score.surprises}
    suite = ElementTree.Element("testsuite", name="purelr conform", tests=str(len(score.results)))
    for result in score.results:
        case = ElementTree.SubElement(suite, "testcase", classname=result.group, name=result.name)
        message = f"{result.outcome}: {result.note or 'it was expected not to'}"
        if result.name in surprises:
            failure = ElementTree.SubElement(case, "failure", message=message, type=result.outcome)
            failure.text = "\n".join(result.details())
        elif result.outcome != "pass":
            ElementTree.SubElement(case, "skipped", message=message)
    suite.set("failures", str(len(surprises)))
    suite.set("errors", "0")
    suite.set("skipped", str(len(suite.findall("*/skipped"))))
    ElementTree.indent(suite)
    text = NOT_XML.sub("\ufffd", ElementTree.tostring(suite, "unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'
