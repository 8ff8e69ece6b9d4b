//! The program from its start to its end.

use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use clap::Parser;
use signal_hook::consts::{SIGINT, SIGTERM};

use super::choices::{Socket, System};
use super::instance::Instance;
use super::options::Options;
use super::window::{MainWindow, Standalone};
use super::{jack, native};
use crate::window::{self, Handler};

/// A closed terminal hangs up, and on Windows Ctrl-Break is a signal too.
const SIGNALS: [i32; 3] = [
    SIGINT,
    SIGTERM,
    cfg_select! { windows => signal_hook::consts::SIGBREAK, _ => signal_hook::consts::SIGHUP },
];
const SAVE_EVERY: Duration = Duration::from_millis(100);
/// A device or a window that hangs keeps the program no longer than this.
const LONGEST_ENDING: Duration = Duration::from_secs(3);

pub fn main() -> ExitCode {
    window::own_process(|| {
        _ = signal_hook::low_level::raise(SIGTERM);
        thread::sleep(2 * LONGEST_ENDING);
    });
    let options = Options::parse();
    let listed =
        options.devices().find(|(.., name)| name.is_empty()).map(|(system, socket, _)| (system, socket));
    let result = listed.map_or_else(|| run(&options), |(system, socket)| list(system, socket));
    #[cfg(windows)]
    if let Err(error) = &result {
        window::alert_if_no_console(&format!("Tonotope cannot start: {error:#}"));
    }
    ExitCode::from(said(result))
}

/// Returns the exit status.
fn said(result: anyhow::Result<()>) -> u8 {
    let Err(error) = result else { return 0 };
    _ = writeln!(io::stderr(), "error: {error:#}");
    1
}

fn list(system: System, socket: Socket) -> anyhow::Result<()> {
    let names = match system {
        System::Jack => jack::offered(&jack::connect().ok().context("no JACK server is running")?, socket),
        _ => native::offered(socket),
    };
    ensure!(!names.is_empty(), "there is no {} to choose", socket.name());
    Ok(names.iter().try_for_each(|name| writeln!(io::stdout(), "{name}"))?)
}

fn run(options: &Options) -> anyhow::Result<()> {
    ensure!(window::can_open_windows(), "the standalone needs macOS 14 or later");
    let quit = Arc::<AtomicBool>::default();
    for signal in SIGNALS {
        signal_hook::flag::register(signal, quit.clone())?;
    }
    let (mut instance, processor) = Instance::open(options);
    let (is_open, closed) = mpsc::channel::<()>();
    let window = open_window(&instance, options, quit.clone())?;

    let (devices, name, asked, (ends, ended)) =
        (instance.devices.clone(), instance.name(), quit.clone(), mpsc::channel());
    thread::spawn(move || {
        _ = ends.send(devices.play(processor, &name, &asked));
    });
    // Not on the main thread, which a dialog or the system may keep.
    let asked = quit.clone();
    let ending = thread::spawn(move || {
        let mut played = Err(mpsc::RecvTimeoutError::Timeout);
        while matches!(played, Err(mpsc::RecvTimeoutError::Timeout)) && !asked.load(Relaxed) {
            instance.autosave();
            played = ended.recv_timeout(SAVE_EVERY);
        }
        asked.store(true, Relaxed);
        instance.autosave();
        let played = played.or_else(|_| ended.recv_timeout(LONGEST_ENDING));
        // The editor hands over what was being taught or recorded as it closes.
        _ = closed.recv_timeout(LONGEST_ENDING);
        let saved = instance.save_last().context("the project was not saved");
        std::process::exit(said(saved.and(played.unwrap_or(Err(anyhow!("a device has failed"))))).into())
    });
    said(window.run_until_closed().map_err(|error| anyhow!("the window has failed: {error}")));
    quit.store(true, Relaxed);
    drop(is_open);
    ending.join().map_err(|_| anyhow!("the project was not saved"))
}

fn open_window(
    instance: &Instance,
    options: &Options,
    quit: Arc<AtomicBool>,
) -> anyhow::Result<baseview::Window> {
    instance.shape.on_screen().rescale(options.dpi_scale);
    let settings = instance.shape.get().settings().with_title(instance.name());
    let (session, shape, repaint) =
        (instance.session.clone(), instance.shape.clone(), instance.repaint.clone());
    let (knobs, devices) = (instance.knobs.clone(), instance.devices.clone());
    let build = move |context: baseview::WindowContext| {
        let host = |desktop| Standalone { knobs, devices, desktop };
        let handler = Handler::new(context.clone(), session, shape, repaint, host)?;
        Ok(MainWindow { handler, context, quit })
    };
    baseview::Window::create(settings, build).map_err(|error| anyhow!("the window does not open: {error}"))
}
