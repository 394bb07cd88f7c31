"""The manual's links and flags, and the script that writes its figures."""
import re
import sys

import pytest
from programs import CLEAT, ROOT, help_pages, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def prose_of(page):
    return re.sub(r"^```.*?^```$", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def anchors_in(page):
    headings = re.findall(r"^#+ (.+)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_of(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors_in(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text()] == []


def test_every_flag_is_in_the_manual():
    described = {flag for page in PAGES for flag in re.findall(r"--[\w-]+", page.read_text())}
    flags = {flag for _, text in help_pages()
             for flag in re.findall(r"^  (?:-\w,)?(--[\w-]+)", text, re.MULTILINE)}
    assert {"--epochs", "--version"} <= flags
    assert flags - described <= {"--help"}


def test_a_table_is_rewritten_only_when_its_command_succeeds(tmp_path):
    def page_with(*bodies):
        commands = ["printenv CLEAT_DEVICE", "false", "echo $UNSET_FOR_THIS_TEST"]
        return "".join(f"Prose.\n<!-- cpu: {command} -->\n{body}<!-- end -->\n"
                       for command, body in zip(commands, bodies))

    page = tmp_path / "page.md"
    page.write_text(page_with("old\n", "old\n", "old\n"))
    done = run(sys.executable, "-B", ROOT / "bench" / "tables.py", "--page", page, "--cleat", CLEAT)
    assert done.returncode == 1 and "error: cpu: false" in done.stderr and "skipped cpu: echo" in done.stderr
    assert done.stdout.startswith("`printenv CLEAT_DEVICE` on ") and done.stdout.endswith(":\n\ncpu\n\n")
    assert page.read_text() == page_with(done.stdout, "old\n", "old\n")
