use super::Options;

#[derive(clap::Args)]
pub struct TrainMotifs {}

impl TrainMotifs {
    pub(super) fn run(self, _options: &Options) -> anyhow::Result<()> {
        anyhow::bail!("not built yet")
    }
}
