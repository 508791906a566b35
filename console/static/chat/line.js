// Brings a conversation's messages, once each and in order: by WebSocket, or by long polling while that is down.
import { language, pause } from "./page.js";
import { announce, call, session, setOnline } from "./server.js";

const SILENCE = 45000; // Two missed heartbeats.
const SIGNED_OUT = 4401;

export class Line {
  seq = 0;
  failures = 0;

  constructor(id, listener) {
    Object.assign(this, { id, listener });
    this.connect();
  }

  connect() {
    if (this.closed) return;
    const { secret } = session;
    const url = `${location.origin.replace("http", "ws")}/ws/conversations/${this.id}?after=${this.seq}&lang=${language}`;
    const socket = (this.socket = new WebSocket(url, ["handoff", secret]));
    socket.onopen = () => {
      this.expect(SILENCE);
      setOnline(true);
    };
    socket.onmessage = ({ data }) => {
      const event = JSON.parse(data);
      if (event.type === "error") return; // The desk has no room, so the next try has to wait longer.
      this.failures = 0;
      this.expect(SILENCE);
      this.take(event);
    };
    socket.onclose = ({ code }) => (code === SIGNED_OUT ? announce("lost", secret) : this.reconnect());
    this.expect(3000);
  }

  // A socket can die, or be swallowed by a proxy, without ever closing.
  expect(ms) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.reconnect(), ms);
  }

  reconnect() {
    this.hangUp();
    this.timer = setTimeout(() => this.connect(), Math.min(1000 * 2 ** this.failures++, 60000) * (0.5 + Math.random()));
    this.poll();
  }

  async poll() {
    if (this.polling) return;
    this.polling = true;
    for (let wait = 0; !this.closed && this.socket.readyState !== WebSocket.OPEN; ) {
      try {
        await this.fetch(wait);
        setOnline(true);
        wait = 25;
      } catch {
        if (!this.closed && this.socket.readyState !== WebSocket.OPEN) setOnline(false);
        wait = 0;
        await pause(2000);
      }
    }
    this.polling = false;
  }

  async fetch(wait) {
    const { items } = await call("GET", `/conversations/${this.id}/messages?after=${this.seq}&wait=${wait}`);
    for (const message of items) this.take(message);
  }

  take(event) {
    if (this.closed) return;
    if (!event.seq) this.listener.preview(event);
    else if (event.author && event.seq === this.seq + 1) {
      this.seq++;
      this.listener.show(event);
    } else if (event.seq > this.seq) this.fetch(0).catch(() => {});
  }

  hangUp() {
    clearTimeout(this.timer);
    this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
    this.socket.close();
  }

  close() {
    this.closed = true;
    this.hangUp();
  }
}
