//! `tonotope features`: a table of descriptors, one row a frame.

use std::io::{self, BufReader, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use serde_json::json;
use tempfile::SpooledTempFile;

use crate::cli::Options;
use crate::cli::outputs::{Files, Kind};
use crate::cli::report::with_progress;
use crate::files::FileError;
use crate::files::audio::AudioReader;
use crate::files::table::{self, Format};
use crate::hearing::{Description, Descriptors, MEL_BANDS, MFCCS, cepstrum};
use crate::som::Progress;

const FRAME: usize = 1024;
const HOP: usize = 256;
/// As in librosa, MFCCs ignore what lies further than this below the file's loudest band.
const MEL_RANGE_DB: f32 = 80.0;
/// Frames wait in memory up to this size (eight minutes at 44.1 kHz), and then on disk.
const HELD_BYTES: usize = 16 << 20;
const BUFFER_BYTES: usize = 1 << 16;

/// The columns between the time and the MFCCs.
const SHAPES: usize = 6;
#[rustfmt::skip]
const COLUMNS: [&str; 1 + SHAPES + MFCCS] = [
    "time_s", "rms", "zcr", "centroid_hz", "bandwidth_hz", "rolloff_hz", "flux",
    "mfcc_0", "mfcc_1", "mfcc_2", "mfcc_3", "mfcc_4", "mfcc_5", "mfcc_6",
    "mfcc_7", "mfcc_8", "mfcc_9", "mfcc_10", "mfcc_11", "mfcc_12",
];

/// Write a table of a recording's descriptors, one row every 256 samples
#[derive(clap::Args)]
pub struct Features {
    /// A WAV, AIFF, FLAC, MP3, Ogg or M4A file
    audio: PathBuf,
    /// The table to write, ending in .csv or .npy
    #[arg(short, long, value_name = "TABLE")]
    output: PathBuf,
}

impl Features {
    pub(in crate::cli) fn files(&self) -> Result<Files, FileError> {
        let kind = if self.format()? == Format::Csv { Kind::Csv } else { Kind::Npy };
        Ok(Files::default().reading([&self.audio]).writing([&self.output], kind))
    }

    pub(crate) fn run(self, options: &Options) -> anyhow::Result<()> {
        let format = self.format()?;
        let mut reader = AudioReader::open(&self.audio)?;
        let sample_rate = reader.sample_rate();
        let frames = with_progress("Describing", |progress| {
            let mut frames = Frames::beside(&self.output);
            self.describe(&mut reader, &mut frames, &progress.stage(0.0, 0.8))?;
            let count = frames.count;
            let next_row = frames.into_rows(sample_rate, progress.stage(0.8, 1.0));
            table::write(
                &self.output,
                format,
                COLUMNS,
                count,
                next_row.with_context(|| self.output_name())?,
            )?;
            anyhow::Ok(count)
        })?;
        let document = json!({"frames": frames, "sample_rate": sample_rate, "columns": COLUMNS});
        Ok(options.report(&document, || {
            format!(
                "{frames} frames of {} columns at {sample_rate} Hz: {}",
                COLUMNS.len(),
                self.output_name()
            )
        })?)
    }

    fn format(&self) -> Result<Format, FileError> {
        Format::of(&self.output)
            .ok_or_else(|| FileError::new(&self.output, "the table's name must end in .csv or .npy"))
    }

    fn describe(
        &self,
        reader: &mut AudioReader,
        frames: &mut Frames,
        progress: &Progress,
    ) -> anyhow::Result<()> {
        let (rate, length) = (reader.sample_rate() as f32, reader.stated_length().unwrap_or(u64::MAX));
        let mut descriptors = Descriptors::new(rate, FRAME, HOP, 0.0..rate / 2.0);
        let mut hear = |samples: &[f32]| {
            let mut kept = Ok(());
            descriptors.hear(samples, |_, frame| {
                if kept.is_ok() {
                    kept = frames.keep(frame);
                }
            });
            kept.with_context(|| self.output_name())
        };
        let mut heard = 0;
        while let Some(block) = reader.next_block()? {
            hear(block)?;
            heard += block.len();
            progress.report(heard as f32 / length as f32)?;
        }
        // A sound shorter than a frame still gets its row.
        hear(&[0.0; FRAME][heard.min(FRAME)..])
    }

    fn output_name(&self) -> String {
        self.output.display().to_string()
    }
}

/// Frames that wait for the end of the file, since its loudest band sets the floor of every MFCC.
struct Frames {
    store: BufWriter<SpooledTempFile>,
    count: usize,
    loudest_db: [f32; MEL_BANDS],
}

impl Frames {
    fn beside(output: &Path) -> Self {
        let store = tempfile::spooled_tempfile_in(HELD_BYTES, output.with_file_name("."));
        Self {
            store: BufWriter::with_capacity(BUFFER_BYTES, store),
            count: 0,
            loudest_db: [f32::MIN; MEL_BANDS],
        }
    }

    fn keep(&mut self, frame: &Description) -> io::Result<()> {
        let &Description { rms, zcr, centroid_hz, bandwidth_hz, rolloff_hz, flux, ref mel_db, .. } = frame;
        let shapes: [f32; SHAPES] = [rms, zcr, centroid_hz, bandwidth_hz, rolloff_hz, flux];
        self.loudest_db.iter_mut().zip(mel_db).for_each(|(loudest, &level)| *loudest = loudest.max(level));
        self.count += 1;
        self.store.write_all(bytemuck::cast_slice(&shapes))?;
        self.store.write_all(bytemuck::cast_slice(mel_db))
    }

    fn into_rows(
        self,
        sample_rate: u32,
        progress: Progress,
    ) -> io::Result<impl FnMut() -> io::Result<[f32; COLUMNS.len()]>> {
        let floor_db = self.loudest_db.into_iter().fold(f32::MIN, f32::max) - MEL_RANGE_DB;
        let mut store = BufReader::with_capacity(BUFFER_BYTES, self.store.into_inner()?);
        store.rewind()?;
        let mut frame = 0;
        Ok(move || {
            let (mut row, mut mel_db) = ([0.0; COLUMNS.len()], [0.0f32; MEL_BANDS]);
            row[0] = ((frame * HOP + FRAME / 2) as f64 / f64::from(sample_rate)) as f32;
            store.read_exact(bytemuck::cast_slice_mut(&mut row[1..=SHAPES]))?;
            store.read_exact(bytemuck::cast_slice_mut(&mut mel_db))?;
            row[1 + SHAPES..].copy_from_slice(&cepstrum(&mel_db.map(|level| level.max(floor_db))));
            frame += 1;
            progress.report(frame as f32 / self.count as f32).map_err(io::Error::other)?;
            Ok(row)
        })
    }
}
