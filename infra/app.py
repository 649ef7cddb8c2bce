"""Synthesizes the stack into cdk.out. It fails if cdk-nag finds anything not suppressed."""

import os
from pathlib import Path

from aws_cdk import App, Validations
from cdk_nag import AwsSolutionsChecks

from infra.settings import project_context, read_settings
from infra.stack import HereofStack
from layers.contents import ASSEMBLY, BUILT


def new_app() -> App:
    """Whatever the CDK CLI passes in takes precedence over these."""
    app = App(context=project_context(), outdir=os.environ.get("CDK_OUTDIR", str(ASSEMBLY)))
    checks = AwsSolutionsChecks(app, write_suppressions_to_cloud_formation=True)
    Validations.of(app).add_plugins(checks)
    return app


def main() -> None:
    app = new_app()
    settings = read_settings(app.node.try_get_context("hereof"))
    HereofStack(app, settings, Path(app.node.try_get_context("hereof:layers") or BUILT))
    app.synth()


if __name__ == "__main__":
    main()
