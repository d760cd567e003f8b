"""A report as JUnit XML: a test for each case, and one more for the verdict."""

import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from moot_backtest.evals.report import CaseResult, EvalReport

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_COUNTED = {
    "tests": "testcase",
    "failures": "testcase/failure",
    "errors": "testcase/error",
    "skipped": "testcase/skipped",
}


def as_junit(report: EvalReport) -> str:
    root = Element("testsuites", name="moot eval")
    suite = SubElement(root, "testsuite", name=report.subject.label)
    for case in report.subject.cases:
        _add_case(suite, case, report.subject.label)
    verdict = SubElement(suite, "testcase", classname=report.subject.label, name="verdict", time="0")
    if not report.passed:
        SubElement(verdict, "failure", message="; ".join(report.problems))
    # The baseline's failures are no fault of the subject's, so they are no tests.
    SubElement(verdict, "system-out").text = report.model_dump_json(
        indent=1, exclude={"subject": {"cases"}, "baseline": {"cases"}}, exclude_none=True
    )
    suite.attrib |= {name: str(len(suite.findall(path))) for name, path in _COUNTED.items()}
    suite.set("time", f"{sum(float(each.get('time', 0)) for each in suite):.3f}")
    indent(root)
    return _NOT_XML.sub("\ufffd", tostring(root, encoding="unicode", xml_declaration=True))


def _add_case(suite: Element, case: CaseResult, label: str) -> None:
    seconds = sum(answer.seconds for each in case.attempts for answer in each.answers)
    place = {"classname": f"{label}.{case.group}", "file": case.file, "line": str(case.line)}
    test = SubElement(suite, "testcase", place, name=case.name, time=f"{seconds:.3f}")
    if case.skipped:
        SubElement(test, "skipped", message=case.skipped)
    elif bad := [each for each in case.attempts if each.status != "passed"]:
        message = f"{case.count('passed')} of {len(case.attempts)} passed: {bad[0].reasons[0]}"
        lines = (line for each in bad for line in (*each.reasons, *(f"> {x.message}\n{x.text}" for x in each.answers)))
        SubElement(test, "failure" if case.count("failed") else "error", message=message).text = "\n".join(lines)
