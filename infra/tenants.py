"""For each tenant, two policies that reach that tenant alone."""

from aws_cdk import CfnOutput
from aws_cdk import aws_iam as iam
from constructs import Construct

from infra.api import METHODS, Api
from infra.nag import allow
from infra.storage import Storage


class TenantAccess(Construct):
    def __init__(self, scope: Construct, tenant: str, storage: Storage, api: Api) -> None:
        super().__init__(scope, f"Tenant-{tenant}")

        uploader = self._policy("Uploader", f"Upload and delete the files of tenant {tenant}")
        allow(
            uploader,
            ["s3:AbortMultipartUpload", "s3:DeleteObject", "s3:PutObject"],
            [storage.uploads.arn_for_objects(f"{tenant}/*")],
            "Every file under the tenant's own prefix.",
        )
        allow(
            uploader,
            ["s3:ListBucket"],
            [storage.uploads.bucket_arn],
            conditions={"StringLike": {"s3:prefix": f"{tenant}/*"}},
        )
        storage.allow_key(uploader, "s3")

        # A star in an ARN also matches slashes. In place of the method or the stage, it would
        # admit /tenants/OTHER/matters/tenants/THIS/documents. So only the last part is a star.
        allow(
            self._policy("Caller", f"Call the API as tenant {tenant}"),
            ["execute-api:Invoke"],
            [api.arn_of(method, f"/tenants/{tenant}/*") for method in METHODS],
            "Every route under the tenant's own path.",
        )

    def _policy(self, kind: str, description: str) -> iam.ManagedPolicy:
        policy = iam.ManagedPolicy(self, kind, description=description)
        CfnOutput(self, f"{kind}Policy", value=policy.managed_policy_arn, description=description)
        return policy
