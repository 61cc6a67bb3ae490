"""The report sets each implementation beside its closest, and shows a committee's decisions."""

import pytest

from generated import BENCHMARK, RULESET, SCRIPT, valid_events, write_log, write_package

CODE = f"benchmarks/{BENCHMARK}/implementations"
MODEL = "".join(f"layer_{number} = Linear({number})\n" for number in range(500))
HOSTILE = "lr *= 2  # </script><img src=x onerror=alert(1)>"


def submit(root, org, first, model, name="model.py"):
    package = write_package(
        root, lambda index: valid_events(index=first + index, submission_org=org), org=org
    )
    write_log(package / CODE / name, model)
    write_log(package / CODE / "train.py", SCRIPT)


@pytest.fixture
def page(cli, visit, tmp_path):
    def opened(*flags):
        assert cli("report", "round", "--ruleset", RULESET, "-o", "report.html", *flags).status < 2
        return visit(tmp_path / "report.html")

    submit(tmp_path / "round", "Acme", 0, f"{MODEL}{HOSTILE}\n", name="network.py")
    submit(tmp_path / "round", "Bolt", 10, MODEL)
    submit(tmp_path / "round", "Core", 20, MODEL.replace("Linear", "Dense"))
    return opened


def test_a_result_leads_to_the_few_lines_in_which_its_code_differs(page):
    report = page()
    report.click(".board tr:has-text('Acme') a")
    report.click("#result-body a[href^='#code']")
    own = report.locator(".implementation[open]")
    assert f"The closest is Bolt/benchmarks/{BENCHMARK}." in own.inner_text()
    assert "1 line to read, in 1 file" in own.inner_text()
    own.locator(".file summary").click()
    own.locator("ins").wait_for()
    assert own.locator("ins, del").all_inner_texts() == [HOSTILE]
    assert "against implementations/model.py" in own.inner_text()
    report.reload()
    assert own.get_attribute("data-path") == f"Acme/benchmarks/{BENCHMARK}"


def test_the_closest_may_be_ones_own_of_the_previous_round(page, tmp_path):
    submit(tmp_path / "before", "Core", 30, MODEL.replace("Linear", "Dense"))
    own = f"[data-path='Core/benchmarks/{BENCHMARK}']"
    assert "nothing like them" in page().text_content(own)
    text = page("--previous", "before").text_content(own)
    assert "no file differs" in text
    assert "of the previous round" in text


def test_decisions_are_shown_and_a_rejected_result_is_in_no_table(page, tmp_path):
    entries = "".join(
        f"  - {{decision: {kind}, result: {org}/results/box/{BENCHMARK}, reason: <b>Why</b>, by: Ann}}\n"
        for kind, org in (("reject", "Acme"), ("pending", "Bolt"))
    )
    report = page("--waivers", write_log(tmp_path / "w.yaml", f"format: 1\ndecisions:\n{entries}"))
    assert "1 of 3 results valid, 1 pending, 1 rejected" in report.inner_text("#verdict")
    assert "Rejected by Ann: <b>Why</b>" in report.inner_text("#decisions")
    core, bolt = report.locator(".board tbody tr").all_inner_texts()
    assert (core.split()[:2], bolt.split()[0]) == (["1", "Core"], "Bolt")
    assert "held as pending by Ann" in bolt
