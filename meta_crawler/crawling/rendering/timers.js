// Runs before the page's own scripts, and tells whether one of its timers is worth waiting for.
// It is ES5, for Splash.
(function (patienceMs) {
  // A page that already shows something gets less time: its later timers are carousels and polls.
  var HORIZON_MS = Math.min(2500, patienceMs);
  var SHELL_TEXT_LENGTH = 80;
  var clock = Date.now;
  var began = clock();
  var due = {};

  ["Timeout", "Interval"].forEach(function (kind) {
    var set = window["set" + kind];
    var clear = window["clear" + kind];
    window["set" + kind] = function (handler, delay) {
      var id = set.apply(window, arguments);
      var at = clock() + (Number(delay) || 0);
      if (at < began + patienceMs) due[id] = at;
      return id;
    };
    window["clear" + kind] = function (id) {
      delete due[id];
      return clear.call(window, id);
    };
  });

  Object.defineProperty(window, "__awaitsTimer", {
    value: function () {
      var text = document.body ? document.body.innerText.trim() : "";
      var horizon = began + (text.length > SHELL_TEXT_LENGTH ? HORIZON_MS : patienceMs);
      var now = clock();
      return Object.keys(due).some(function (id) {
        return now < due[id] && due[id] < horizon;
      });
    }
  });
})
