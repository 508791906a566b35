// The bell on every staff page: a badge, also in the tab's title, a sound and a browser notification.
(() => {
  const byId = (id) => document.getElementById(id);
  const title = document.title;
  const alerts = () => [...byId("alerts").querySelectorAll("[data-alert]")];
  const known = new Set(alerts().map((alert) => alert.dataset.alert));

  function badge() {
    const count = alerts().length;
    byId("count-alerts").textContent = count || "";
    document.title = count ? `(${count}) ${title}` : title;
  }

  // Browsers allow sound only once the user has touched the page.
  let audio;
  for (const name of ["pointerdown", "keydown"]) addEventListener(name, () => (audio ??= new AudioContext()), { once: true });

  function chime() {
    audio ??= new AudioContext();
    if (audio.state !== "running") return false;
    [660, 880].forEach((frequency, index) => {
      const start = audio.currentTime + index * 0.12;
      const tone = new OscillatorNode(audio, { frequency }), volume = new GainNode(audio);
      volume.gain.setValueAtTime(0.15, start).exponentialRampToValueAtTime(0.001, start + 0.4);
      tone.connect(volume).connect(audio.destination);
      tone.start(start);
      tone.stop(start + 0.4);
    });
    return true;
  }

  function notify(alert) {
    const options = { body: alert.querySelector("[data-about]").textContent, tag: `alert-${alert.dataset.alert}` };
    new Notification(alert.querySelector("strong").textContent, options).onclick = () => {
      focus();
      location.assign(alert.href);
    };
  }

  const sound = byId("alert-sound"), notifying = byId("alert-notify");
  function readChoices() {
    sound.checked = localStorage.alertSound !== "off";
    notifying.checked = window.Notification?.permission === "granted" && localStorage.alertNotify !== "off";
  }
  sound.addEventListener("change", () => (localStorage.alertSound = sound.checked ? (chime(), "on") : "off"));
  notifying.addEventListener("change", async () => {
    localStorage.alertNotify = notifying.checked ? "on" : "off";
    if (notifying.checked && (await window.Notification?.requestPermission()) !== "granted") {
      htmx.trigger(document.body, "toast", { level: "error", value: notifying.dataset.blocked });
    }
    readChoices();
  });
  addEventListener("storage", readChoices);

  function callsMe({ dataset }) {
    const looking = document.hasFocus() && dataset.conversation === byId("conversation")?.dataset.id;
    return !looking && ("personal" in dataset || "onDuty" in byId("bell").dataset);
  }

  byId("alerts").addEventListener("htmx:afterSwap", () => {
    const fresh = alerts().filter((alert) => !known.has(alert.dataset.alert));
    fresh.forEach((alert) => known.add(alert.dataset.alert));
    badge();
    const calling = fresh.filter(callsMe);
    if (!calling.length) return;
    // With several tabs open, the first that can ring does. Notifications with one tag replace each other.
    const newest = calling[0].dataset.alert;
    if (sound.checked && localStorage.alertRung !== newest && chime()) localStorage.alertRung = newest;
    if (notifying.checked) calling.slice(0, 3).forEach(notify);
  });

  readChoices();
  badge();
})();
