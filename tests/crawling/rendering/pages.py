"""Pages that need their scripts. These are ES5, which Splash runs too."""

from tests.support.site import Reply

HELPERS = """
function show(title, links) {
  document.title = title;
  document.getElementById("root").innerHTML = "<p>Words that a script wrote.</p>" +
    (links || []).map(function (to) { return '<a href="' + to + '">link</a>'; }).join("");
}
function ask(url, then, body, headers) {
  var request = new XMLHttpRequest();
  try { request.open(body ? "POST" : "GET", url); } catch (error) { return then("refused"); }
  for (var name in headers) request.setRequestHeader(name, headers[name]);
  request.onloadend = function () { then(request.responseText || "refused"); };
  request.send(body);
}
"""


def shell(code="", markup=""):
    return (
        f'<!doctype html><html lang=en><body><div id="root"></div><script>{HELPERS}</script>'
        f"{markup}<script>{code}</script>"
    )


def leaving_for(url):
    return f"<!doctype html><head><script>location.href = '{url}'</script></head><body>"


def script(code, **details):
    return Reply(code, type="text/javascript", **details)
