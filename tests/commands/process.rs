//! Signals, threads, and two commands at once.

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Output};

use crate::Studio;

impl Studio {
    /// A `play` that is well into a long WAV file.
    fn start_rendering(&self, options: &str) -> Child {
        let mut child =
            self.command(&format!("play --bars 2000 -o out.mid --wav out.wav{options}")).spawn().unwrap();
        let is_draft = |entry: fs::DirEntry| {
            entry.file_name().as_encoded_bytes().starts_with(b".")
                && entry.metadata().is_ok_and(|file| file.len() > 0)
        };
        while !self.0.path().read_dir().unwrap().flatten().any(is_draft) {
            assert!(child.try_wait().unwrap().is_none(), "it ended before it was seen to write");
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        child
    }

    /// Runs `other` after a training of motifs has read `map`, and before it saves. Its clip is a named
    /// pipe, which holds it up.
    fn train_motifs_around(&self, other: &str) -> Output {
        assert!(Command::new("mkfifo").arg(self.path("slow.mid")).status().unwrap().success());
        let child = self.command("train motifs slow.mid --size 4x4 -o map").spawn().unwrap();
        let mut pipe = File::options().write(true).open(self.path("slow.mid")).unwrap();
        self.run(other);
        pipe.write_all(&fs::read(self.path("riffs/riff 0.mid")).unwrap()).unwrap();
        drop(pipe);
        fs::remove_file(self.path("slow.mid")).unwrap();
        child.wait_with_output().unwrap()
    }
}

#[test]
fn two_trainings_into_one_map_keep_both_halves_and_leave_nothing_else() {
    for other in ["train sounds kit -o map", "space kit --runs 2 --map map"] {
        let studio = Studio::new();
        let before = studio.files().len();
        assert!(studio.train_motifs_around(other).status.success());
        let preset = studio.preset("map");
        assert!(preset.sounds.is_some() && preset.motifs.is_some(), "{other}");
        assert_eq!(studio.files().len(), before + 1);
    }
}

#[test]
fn of_two_trainings_of_one_half_the_later_is_refused() {
    let studio = Studio::new();
    let output = studio.train_motifs_around("train motifs riffs -o map");
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("meanwhile"));
    assert_eq!(studio.preset("map").motifs.unwrap().sources().len(), 2);
}

#[test]
fn an_interrupted_command_leaves_no_drafts() {
    let studio = Studio::new();
    let before = studio.files();
    for (name, number) in [("TERM", 15), ("INT", 2)] {
        let mut child = studio.start_rendering("");
        Command::new("sh").args(["-c", &format!("kill -{name} {}", child.id())]).status().unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(number));
        assert!(studio.files() == before, "{name}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn threads_are_capped() {
    let (studio, cores) = (Studio::new(), std::thread::available_parallelism().unwrap().get());
    let mut child = studio.start_rendering(&format!(" --threads {}", 20 * cores));
    let threads = fs::read_dir(format!("/proc/{}/task", child.id())).unwrap().count();
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(threads < 10 * cores, "{threads}");
}
