"""The debugger's page, as a user works it."""

from playwright.sync_api import expect

CY = "document.getElementById('graph')._cyreg.cy"


class Debugger:
    def __init__(self, page):
        self.page = page

    def wait_until_loaded(self):
        self.part("step-position").wait_for()
        return self

    def part(self, test_id):
        return self.page.get_by_test_id(test_id)

    @property
    def step(self):
        return int(self.part("step-position").text_content())

    @property
    def answer(self):
        return self.page.locator("#answer")

    def expect_step(self, number):
        expect(self.part("step-position")).to_have_text(str(number))

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def go_to(self, step):
        self.press("Home", *["ArrowRight"] * step)

    def open_tab(self, key):
        self.page.locator(f"#tabs [data-tab='{key}']").click()

    def search(self, text):
        self.press("/")
        self.page.keyboard.type(text)
        self.press("Enter")

    def looks(self):
        """The classes of each node that cytoscape holds, by the node's key."""
        pairs = self.page.evaluate(f"{CY}.nodes().map(node => [node.data('key'), node.classes()])")
        return {key: set(classes) for key, classes in pairs}

    def nodes_with(self, look):
        return {key for key, classes in self.looks().items() if look in classes}

    def edges_with(self, look):
        ends = "edge => [edge.source().data('key'), edge.target().data('key')]"
        return {tuple(pair) for pair in self.page.evaluate(f"{CY}.edges('.{look}').map({ends})")}

    def click_node(self, key):
        find = f"key => {CY}.nodes().filter(node => node.data('key') === key).renderedPosition()"
        self.page.locator("#overlay").click(position=self.page.evaluate(find, key))

    def share(self, selector):
        """Choose an item of the Share menu, and give what it downloads."""
        if self.page.locator("#share").get_attribute("open") is None:
            self.page.locator("#share > summary").click()
        with self.page.expect_download() as download:
            self.page.locator(f"#share {selector}").click()
        return download.value
