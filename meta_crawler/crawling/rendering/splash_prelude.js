// Runs before the page's own scripts in Splash, and leaves no element behind.
(function (given) {
  var report = { blocked: [], left: false };

  Object.keys(given.cookies).forEach(function (name) {
    document.cookie = name + "=" + given.cookies[name] + "; path=/";
  });

  // A script cannot set an HttpOnly cookie, so these are hidden from other scripts instead.
  var cookie = Object.getOwnPropertyDescriptor(Document.prototype, "cookie");
  Object.defineProperty(Document.prototype, "cookie", {
    set: cookie.set,
    get: function () {
      return cookie.get.call(this).split("; ").filter(function (pair) {
        return given.hidden.indexOf(pair.split("=")[0]) < 0;
      }).join("; ");
    }
  });

  // Splash remembers a password that one request has used, for that host and port alone.
  if (given.login) {
    var request = new XMLHttpRequest();
    request.open("GET", given.login.url, false, given.login.user, given.login.password);
    try {
      request.send();
    } catch (error) {
      // The page's own request will fail in the same way.
    }
  }

  document.addEventListener("securitypolicyviolation", function (event) {
    if (/^(script|style|connect)-src/.test(event.effectiveDirective)) {
      report.blocked.push(event.blockedURI);
    }
  });

  // Splash would wait for a closed page until its time is up.
  window.close = function () {};

  if (given.stays) {
    // Splash answers "no" when a page asks whether to leave it.
    window.addEventListener("beforeunload", function (event) {
      report.left = true;
      event.returnValue = "Stay";
    });
    // It is asked only if there is a body, and a redirect in the head stops the parser short of it.
    document.addEventListener("readystatechange", function () {
      if (!document.body) document.documentElement.appendChild(document.createElement("body"));
    });
  }

  Object.defineProperty(window, "__report", {
    value: function () {
      report.awaitsTimer = window.__awaitsTimer();
      report.cookies = document.cookie;
      report.url = location.href;
      return JSON.stringify(report);
    }
  });

  while (document.head.firstChild) document.head.removeChild(document.head.firstChild);
})
