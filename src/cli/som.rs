use super::Options;

#[derive(clap::Args)]
pub struct TrainSom {}

impl TrainSom {
    pub(super) fn run(self, _options: &Options) -> anyhow::Result<()> {
        anyhow::bail!("not built yet")
    }
}
