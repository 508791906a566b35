// Writing replies and notes: drafts, saved replies, mentions, and asking before replying over a colleague.
(() => {
  const body = document.body;
  const byId = (id) => document.getElementById(id);
  const emit = (name, detail) => body.dispatchEvent(new CustomEvent(name, { detail }));
  const forms = () => [...document.querySelectorAll("form.writing")];

  // A reply and a note each have a draft of their own, so a note cannot be sent as a reply by a slip.
  const draftKey = (form) => `draft:${body.dataset.staff}:${form.getAttribute("hx-post")}`;

  function keep(form) {
    const draft = Object.fromEntries(new FormData(form));
    draft.text ? sessionStorage.setItem(draftKey(form), JSON.stringify(draft)) : sessionStorage.removeItem(draftKey(form));
  }

  function edited(form) {
    if (form.seen) {
      // A colleague's reply after this point makes the server ask first.
      form.seen.value = form.text.value ? form.seen.value || byId("latest").dataset.seq : "";
      // Sending the same draft again, after an error, stores it once.
      form.client_id.value = crypto.getRandomValues(new Uint32Array(3)).join("-");
    }
    keep(form);
  }

  function show(mode) {
    forms().forEach((form) => (form.hidden = form.id !== mode));
    document.querySelectorAll("[data-mode]").forEach((tab) => (tab.ariaCurrent = tab.dataset.mode === mode ? "true" : null));
    return byId(mode);
  }

  function write(form, text, start = form.text.selectionStart) {
    form.text.focus();
    form.text.setRangeText(text, start, form.text.selectionEnd, "end");
    form.text.dispatchEvent(new Event("input", { bubbles: true }));
  }

  body.addEventListener("conversation-opened", () => {
    for (const form of forms()) {
      const draft = JSON.parse(sessionStorage.getItem(draftKey(form))) ?? {};
      for (const [name, value] of Object.entries(draft)) form[name].value = value;
    }
    if (byId("note").text.value && !byId("reply").text.value) show("note");
  });

  // The picker: "/" offers saved replies, and "@" colleagues.

  const picker = (form) => form.querySelector(".picker");
  const offered = (form) => [...picker(form).children].filter((option) => !option.hidden);
  const begun = (form) => {
    const before = form.text.value.slice(0, form.text.selectionStart);
    return before.match(picker(form).dataset.sign === "/" ? /(?<=^|\s)\/(\S*)$/ : /(?<![a-z0-9])[@＠](\S*)$/i);
  };

  function point(form, option) {
    [...picker(form).children].forEach((each) => (each.ariaSelected = each === option));
    picker(form).hidden = !option;
    option ? form.text.setAttribute("aria-activedescendant", option.id) : form.text.removeAttribute("aria-activedescendant");
    option?.scrollIntoView({ block: "nearest" });
  }

  function offer(form) {
    const sought = begun(form)?.[1].toLowerCase();
    for (const option of picker(form).children) option.hidden = sought === undefined || !option.textContent.toLowerCase().includes(sought);
    point(form, offered(form)[0]);
  }

  const pick = (form, option) => write(form, option.dataset.text, begun(form)?.index);

  body.addEventListener("input", ({ target: { form } }) => {
    if (!form?.matches(".writing")) return;
    edited(form);
    offer(form);
    if (form.text.value) emit("staff-typing", form.id === "reply" ? "typing" : "noting");
  });

  body.addEventListener("keydown", (event) => {
    const form = event.target.matches(".writing textarea") && event.target.form;
    // Safari ends the composition before the Enter that confirms it, but still reports key code 229.
    if (!form || event.isComposing || event.keyCode === 229) return;
    const options = picker(form).hidden ? [] : offered(form);
    const pointed = options.findIndex((option) => option.ariaSelected === "true");
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (options.length && by) point(form, options.at((pointed + by) % options.length));
    else if (options.length && (event.key === "Enter" || event.key === "Tab")) pick(form, options[pointed]);
    else if (event.key === "Escape") options.length ? point(form, null) : byId("timeline").focus();
    else if (event.key === "Enter" && !event.shiftKey && !matchMedia("(pointer: coarse)").matches) form.requestSubmit();
    else return;
    event.preventDefault();
  });

  body.addEventListener("click", ({ target }) => {
    const form = target.closest(".writing");
    const chosen = (selector) => target.closest(selector);
    if (chosen("[role=option]") && form) pick(form, chosen("[role=option]"));
    else if (chosen("[data-picks]")) write(form, (/\S$/.test(form.text.value.slice(0, form.text.selectionStart)) ? " " : "") + picker(form).dataset.sign);
    else forms().forEach((each) => point(each, null));
    if (chosen("[data-mode]")) show(chosen("[data-mode]").dataset.mode).text.focus();
    if (chosen("[data-suggests]")) write(show("reply"), chosen("[data-suggests]").dataset.suggests);
    if (chosen("#overtaken [data-closes]")) {
      byId("reply").seen.value = chosen("[data-seq]").dataset.seq;
      keep(byId("reply"));
      if (target.id === "send-anyway") byId("reply").requestSubmit();
    }
  });

  // The box empties at once, so the next message can be begun. Whatever is not stored goes back into it.

  body.addEventListener("htmx:confirm", (event) => {
    const form = event.target;
    if (form.matches(".writing") && (!form.text.value.trim() || form.matches(".htmx-request"))) event.preventDefault();
  });

  body.addEventListener("htmx:beforeSend", ({ target: form, detail: { xhr } }) => {
    if (!form.matches(".writing")) return;
    const sent = Object.fromEntries(new FormData(form));
    form.text.value = "";
    // On the request itself, since the form may have left the page by then.
    xhr.addEventListener("loadend", () => {
      if (xhr.status === 204) {
        if (form.seen) form.seen.value = "";
        edited(form);
        return form.isConnected && emit("message-sent");
      }
      const since = form.text.value;
      for (const [name, value] of Object.entries(sent)) form[name].value = value;
      if (since) (form.text.value += `\n${since}`), edited(form);
      keep(form);
      if (xhr.status === 200 && form.isConnected && xhr.responseText) byId("overtaken").showModal();
    });
  });
})();
