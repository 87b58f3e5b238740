"""Which services can answer. The rules stay ready whatever becomes of the AI."""

from grpc_health.v1 import health
from grpc_health.v1.health_pb2 import HealthCheckResponse

from engine_service.api.routes import AI_SERVICE, SERVICES
from engine_service.jobs.contract import Carrier


class Health:
    def __init__(self, carrier: Carrier) -> None:
        self.servicer = health.aio.HealthServicer()
        self._carrier = carrier
        self._stopping = False
        self._published: dict[str, bool] = {}

    def trouble(self, service: str) -> str | None:
        """Why `service` cannot answer, if so. The empty name is the server as a whole."""
        if self._stopping:
            return "the server is stopping"
        failure = self._carrier.trouble() if service == AI_SERVICE else None
        return failure.message if failure else None

    async def publish(self) -> None:
        """Bring gRPC's health service up to date."""
        for service in ("", *SERVICES):
            serving = not self.trouble(service)
            if serving != self._published.get(service):
                self._published[service] = serving
                status = HealthCheckResponse.SERVING if serving else HealthCheckResponse.NOT_SERVING
                await self.servicer.set(service, status)

    async def stop(self) -> None:
        self._stopping = True
        await self.publish()
