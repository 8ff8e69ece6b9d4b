//! Headless Chromium, driven over its debugging pipe with real mouse and key events.
#![allow(dead_code, reason = "each test binary uses its own part")]

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

/// Chromium talks on descriptors 3 and 4, and will not start as root with its sandbox on.
const LAUNCH: &str = r#"[ "$(id -u)" = 0 ] && set -- "$@" --no-sandbox
exec "$(command -v chromium || command -v chromium-browser || command -v google-chrome)" "$@" \
    --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
    --disable-component-update --disable-sync --mute-audio \
    --remote-debugging-pipe 3<&0 4>&1 >/dev/null 2>&1"#;
const PATIENCE: Duration = Duration::from_secs(60);

/// One open page, on a small laptop's screen. A script error, or a request to the network, fails the test.
pub struct Browser {
    process: Child,
    replies: BufReader<ChildStdout>,
    session: Option<Value>,
    profile: tempfile::TempDir,
}

impl Browser {
    pub fn open(page: &Path) -> Self {
        let profile = tempfile::tempdir().unwrap();
        let mut process = Command::new("sh")
            .args(["-c", LAUNCH, "sh", &format!("--user-data-dir={}", profile.path().display())])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        let mut browser = Self { process, replies, session: None, profile };
        let target = browser.call("Target.createTarget", json!({"url": "about:blank"}))["targetId"].take();
        let mut attached =
            browser.call("Target.attachToTarget", json!({"targetId": target, "flatten": true}));
        browser.session = Some(attached["sessionId"].take());
        browser.call("Runtime.enable", json!({}));
        browser.call("Network.enable", json!({}));
        let screen = json!({"width": 1366, "height": 768, "deviceScaleFactor": 1, "mobile": false});
        browser.call("Emulation.setDeviceMetricsOverride", screen);
        let url = format!("file://{}", page.canonicalize().unwrap().display());
        browser.call("Page.navigate", json!({"url": url}));
        browser.wait_for("location.protocol == 'file:' && document.readyState == 'complete'");
        browser
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        let mut request = json!({"id": 1, "method": method, "params": params});
        if let Some(session) = &self.session {
            request["sessionId"] = session.clone();
        }
        write!(self.process.stdin.as_ref().unwrap(), "{request}\0").expect("chromium is on PATH");
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes).unwrap();
            bytes.pop().expect("chromium is on PATH, and keeps running");
            let mut reply: Value = serde_json::from_slice(&bytes).unwrap();
            let url = reply["params"]["request"]["url"].as_str().unwrap_or("");
            assert!(!url.starts_with("http"), "the page asked the network for {url}");
            assert!(reply["method"] != "Runtime.exceptionThrown" && reply["error"].is_null(), "{reply}");
            if reply["id"] == 1 {
                return reply["result"].take();
            }
        }
    }

    pub fn evaluate(&mut self, script: &str) -> Value {
        let mut reply = self.call("Runtime.evaluate", json!({"expression": script, "returnByValue": true}));
        assert!(reply["exceptionDetails"].is_null(), "{script}: {reply}");
        reply["result"]["value"].take()
    }

    pub fn wait_for(&mut self, condition: &str) {
        let start = Instant::now();
        while self.evaluate(&format!("Boolean({condition})")) != true {
            assert!(start.elapsed() < PATIENCE, "never true: {condition}");
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    /// The text of every element that matches.
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        let script = format!("[...document.querySelectorAll({})].map(e => e.textContent)", json!(selector));
        serde_json::from_value(self.evaluate(&script)).unwrap()
    }

    /// The same, of those that lie whole on the screen, uncovered and not cut short.
    pub fn readable(&mut self, selector: &str) -> Vec<String> {
        let script = format!(
            "[...document.querySelectorAll({})].filter(e => {{
               const r = e.getBoundingClientRect();
               const shows = (x, y) => e.contains(document.elementFromPoint(x, y));
               return shows(r.left + 2, r.top + 2) && shows(r.right - 2, r.bottom - 2) && e.scrollWidth <= e.clientWidth;
             }}).map(e => e.textContent)",
            json!(selector)
        );
        serde_json::from_value(self.evaluate(&script)).unwrap()
    }

    /// Into the field that has the keyboard.
    pub fn type_text(&mut self, text: &str) {
        self.call("Input.insertText", json!({"text": text}));
    }

    pub fn press(&mut self, key: &str) {
        let text = if key == "Enter" { "\r" } else { "" };
        self.call("Input.dispatchKeyEvent", json!({"type": "keyDown", "key": key, "text": text}));
        self.call("Input.dispatchKeyEvent", json!({"type": "keyUp", "key": key}));
    }

    /// Clicks a link, and gives the text of the file called `name` that it downloads.
    pub fn download(&mut self, selector: &str, name: &str) -> String {
        let folder = self.profile.path().join("downloads");
        self.call("Page.setDownloadBehavior", json!({"behavior": "allow", "downloadPath": folder}));
        self.click(selector);
        let start = Instant::now();
        loop {
            match std::fs::read_to_string(folder.join(name)) {
                Ok(text) if !text.is_empty() => return text,
                _ => assert!(start.elapsed() < PATIENCE, "{name} was never downloaded"),
            }
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    pub fn click(&mut self, selector: &str) {
        self.drag(selector, [0.0; 2]);
    }

    /// Presses on the middle of the first element that matches, moves by so many pixels, and lets go.
    pub fn drag(&mut self, selector: &str, by: [f64; 2]) {
        let middle = self.evaluate(&format!(
            "{{ const e = document.querySelector({}); e.scrollIntoView({{block: 'center'}});
               const r = e.getBoundingClientRect(); [r.x + r.width / 2, r.y + r.height / 2] }}",
            json!(selector)
        ));
        let [x, y]: [f64; 2] = serde_json::from_value(middle).unwrap();
        for (kind, way) in [("mousePressed", 0.0), ("mouseMoved", 1.0), ("mouseReleased", 1.0)] {
            let (x, y) = (x + way * by[0], y + way * by[1]);
            let event = json!({"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1});
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    /// Waits until the player has really played something, and gives that sound's name, or else its complaint.
    pub fn heard(&mut self) -> String {
        self.wait_for(
            "document.querySelector('audio').played.length || document.querySelector('#now.failed')",
        );
        self.texts("#now").remove(0)
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Waiting closes the pipe, at which Chromium quits.
        self.process.wait().ok();
    }
}
