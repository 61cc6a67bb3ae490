"""Links, filters and phone width again, in another engine."""

import pytest
from marionette_driver import By, Wait
from marionette_driver.keys import Keys

SYSTEMS = (
    "return [...document.querySelectorAll('#leaderboard tr:not([hidden]) .system a')].map((a) => a.text)"
)


def until(firefox, condition):
    Wait(firefox, timeout=30).until(
        lambda _: firefox.execute_script(f"return {condition}"), message=condition
    )


def click(firefox, selector):
    firefox.find_element(By.CSS_SELECTOR, selector).click()


@pytest.fixture
def visit(firefox):
    def open_page(address, width=1200):
        firefox.navigate("about:blank")
        firefox.set_window_rect(width=width, height=700)
        firefox.navigate(address)

    return open_page


def test_filters_and_sorting_reach_the_address(firefox, visit, crowded):
    visit(crowded.as_uri())
    firefox.find_element(By.NAME, "search").send_keys("gb200")
    click(firefox, "select[name=chips] option[value='8']")
    for _ in range(2):
        click(firefox, "#leaderboard th.score button")
    sent = firefox.get_url()
    for _ in range(3):
        firefox.go_back()
    assert firefox.execute_script(SYSTEMS) == ["rack", "tray", "spare"]
    visit(sent)
    assert firefox.execute_script(SYSTEMS) == ["spare", "tray"]


def test_a_result_opens_with_its_plots_and_closes_where_it_was(firefox, visit, crowded):
    visit(crowded.as_uri())
    click(firefox, "#leaderboard tr:last-child .system a")
    height = firefox.execute_script("return scrollY")
    until(firefox, "document.querySelector('dialog[open] [data-plot=runs] .trace path') !== null")
    firefox.find_element(By.CSS_SELECTOR, ".close").send_keys(Keys.ESCAPE)
    until(firefox, "!location.hash.startsWith('#result')")
    assert firefox.execute_script("return scrollY") == height > 0
    firefox.navigate(f"{crowded.as_uri()}#result/rgone")
    assert 'no result "rgone"' in firefox.find_element(By.ID, "dead-link").text


def test_it_fits_a_phone(firefox, visit, crowded, tmp_path):
    # Firefox's window cannot be as narrow as a phone.
    frame = tmp_path / "frame.html"
    frame.write_text(f'<iframe src="{crowded.as_uri()}" width="375" height="500"></iframe>')
    visit(frame.as_uri())
    firefox.switch_to_frame(0)
    firefox.execute_script("scrollTo(0, 1500)")
    box = firefox.execute_script(
        "return document.querySelector('#leaderboard th.score').getBoundingClientRect().toJSON()"
    )
    assert (round(box["top"]), box["right"] <= 375) == (0, True)
    click(firefox, "nav a[href='#compare']")
    firefox.execute_script("document.querySelector('[data-plot=scale]').scrollIntoView()")
    until(firefox, "document.querySelector('[data-plot=scale] .point') !== null")
    assert firefox.execute_script(
        "return [innerWidth, document.documentElement.scrollWidth <= innerWidth]"
    ) == [375, True]
