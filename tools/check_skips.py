"""Fails if a test was skipped unexpectedly: tools/check_skips.py RESULTS.xml RUN

RESULTS.xml comes from ctest --output-junit. tests/selections/expected_skips.txt says what RUN may skip.
"""
import re
import sys
from fnmatch import fnmatchcase
from pathlib import Path
from xml.etree import ElementTree

EXPECTED = Path(__file__).resolve().parents[1] / "tests" / "selections" / "expected_skips.txt"
PYTEST_REASON = re.compile(r"^SKIPPED \[\d+\] \S+: (.*)", re.MULTILINE)
GOOGLETEST_REASON = re.compile(r": Skipped\n(.*)")


def skips_in(results):
    """Yields a test and a reason. To ctest, a pytest file has run if any of its cases has."""
    for test in ElementTree.parse(results).iter("testcase"):
        output = test.findtext("system-out", "")
        reasons = PYTEST_REASON.findall(output) + GOOGLETEST_REASON.findall(output)
        if not reasons and test.get("status") in ("notrun", "disabled"):
            reasons = [output.strip() or "it did not run"]
        for reason in reasons:
            yield test.get("name"), reason


def is_expected(skip):
    rules = [line.split(maxsplit=2) for line in EXPECTED.read_text().splitlines() if line[:1] not in "#"]
    return any(all(map(fnmatchcase, skip, rule)) for rule in rules)


def main(results, run):
    unexpected = [f"  {test}: {reason}" for test, reason in skips_in(results)
                  if not is_expected((run, test, reason))]
    if unexpected:
        sys.exit("\n".join([f"error: these tests were skipped in the run '{run}':", *unexpected,
                            f"  help: supply what they lack, or add a line to {EXPECTED}"]))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
