use super::Options;

#[derive(clap::Args)]
pub struct TrainSounds {}

impl TrainSounds {
    pub(super) fn run(self, _options: &Options) -> anyhow::Result<()> {
        anyhow::bail!("not built yet")
    }
}
