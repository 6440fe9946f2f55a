#!/bin/bash
# JSON and HTML reports are well formed whatever the source holds, and the page draws what it should.
. "$ROOT/testsuite/lib/test.sh"
need python3

source='<b>"odd".c'
printf '%s\r\n' 'double A[99][99];' 'void f(int n) {' '#pragma poly tile(32, 32) wavefront' \
  $'for (int i = 1; i < n; i++) // </pre><script>alert("\\\\")</script> & \xff\x01\t\xc3\xa9' \
  'for (int j = 1; j < n; j++) A[i][j] = A[i - 1][j] + A[i][j - 1];' '#pragma poly interchange' \
  'for (int i = 1; i < n; i++)' 'for (int j = 1; j < n; j++) A[i][j] = A[i - 1][j + 1]; }' >"$source"
for format in json html; do
  check "$format is written after an error" not "$CC" -fplugin="$PLUGIN" -fopenmp \
    -fplugin-arg-polyplug-report=report.$format -S "$source" -o /dev/null
done

check "JSON" python3 - <<'END'
import json
report = json.load(open("report.json", encoding="utf-8"))
assert report["version"] == 1
[unit] = report["units"]
applied, illegal = unit["regions"]
assert (applied["file"], applied["line"], applied["verdict"]) == ('<b>"odd".c', 3, "applied")
assert applied["source"][1].endswith('alert("\\\\")</script> & \ufffd\ufffd\t\xe9')
assert "for (" in applied["code"] and "parallel(j.tile)" in applied["schedule"]
[dependence] = illegal["dependences"]
assert illegal["verdict"] == "illegal" and illegal["code"] is None and dependence["violated"]
assert dependence["distance"] == [{"loop": "i", "min": 1, "max": 1},
                                  {"loop": "j", "min": -1, "max": -1}]
END

check "HTML" python3 - <<'END'
import collections, html.parser

class Page(html.parser.HTMLParser):
    text, pictures = "", []
    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        assert tag != "script" and not {"src", "href"} & attributes.keys()
        if tag == "svg":
            self.pictures.append(collections.Counter())
        if tag in ("rect", "path", "polygon") or attributes.get("class") == "front":
            self.pictures[-1][attributes["class"]] += 1
    def handle_data(self, data):
        self.text += data

page = Page()
page.feed(open("report.html", encoding="utf-8").read())
assert '</pre><script>alert("\\\\")</script> &' in page.text and '<b>"odd".c:3' in page.text
before, after, legal, turned = page.pictures
assert before == {"point": 12 * 12, "arrow flow": 2 * 12 * 11}
assert after["point"] == 12 * 12 and after["group tile"] == after["front"] >= 9
assert legal["violated"] == turned["violated"] == 1
END
