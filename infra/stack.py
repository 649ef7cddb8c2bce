"""The whole deployment."""

from pathlib import Path

from aws_cdk import Stack
from constructs import Construct

from infra.api import Api
from infra.benchmark import Benchmark
from infra.foundation import Foundation
from infra.ingest import Ingest
from infra.query import Query
from infra.settings import Settings
from infra.tenants import TenantAccess


class HereofStack(Stack):
    def __init__(self, scope: Construct, settings: Settings, built_layers: Path) -> None:
        super().__init__(
            scope, settings.stack_name, description="hereof: answers about a deal's documents"
        )
        foundation = Foundation(self, settings, built_layers)
        ingest = Ingest(self, "Ingest", foundation)
        query = Query(self, "Query", foundation)
        Benchmark(self, "Benchmark", foundation, query)
        api = Api(self, "Api", foundation, ingest, query)
        for tenant in settings.tenants:
            TenantAccess(self, tenant, foundation.storage, api)

        functions = [function.resource for function in foundation.compute.functions]
        foundation.monitoring.add_row(
            {
                "Function errors": [function.metric_errors() for function in functions],
                "Function throttles": [function.metric_throttles() for function in functions],
                "Free search storage": [foundation.search.domain.metric_free_storage_space()],
            }
        )
