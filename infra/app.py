"""Synthesizes the stack. It fails if cdk-nag finds anything that is not suppressed."""

from pathlib import Path

from aws_cdk import App, Validations
from cdk_nag import AwsSolutionsChecks

from infra.settings import read_settings
from infra.stack import HereofStack
from layers.contents import BUILT


def main() -> None:
    app = App()
    settings = read_settings(app.node.try_get_context("hereof"))
    HereofStack(app, settings, Path(app.node.try_get_context("hereof:layers") or BUILT))
    Validations.of(app).add_plugins(
        AwsSolutionsChecks(app, write_suppressions_to_cloud_formation=True)
    )
    app.synth()


if __name__ == "__main__":
    main()
