"""The shapes of gpukit's JSON. A key that is not required is left out if its value is unknown."""

from typing import Any, Literal, TypedDict

HealthState = Literal["ok", "degraded", "failed", "unknown"]


class Value(TypedDict, total=False):
    """Has `value` only if it is fresh, and `reason` only if it is unavailable."""

    state: Literal["fresh", "seeded", "unavailable"]
    value: float
    source: str
    reason: str


class HealthReason(TypedDict):
    state: HealthState
    code: str
    text: str
    remedy: str


class Health(TypedDict):
    state: HealthState
    reasons: list[HealthReason]


class _Owner(TypedDict, total=False):
    uid: int
    user: str
    namespace: str
    pod: str
    container: str
    job_id: str
    partition: str


class Process(_Owner, total=False):
    pid: int
    name: str
    command: str
    cgroup: str
    container_id: str
    pod_id: str
    source: str
    memory_bytes: int
    shared_memory_bytes: int
    utilization_percent: float
    seeded: bool
    engines: dict[str, float]


class Allocation(_Owner):
    resource: str
    units: int


class _Identity(TypedDict):
    index: int
    id: str
    vendor: str
    name: str


class Gpu(_Identity, total=False):
    uuid: str
    driver: str
    state: Literal["active", "suspended", "lost"]
    health: Health
    age_seconds: float
    unified_memory: bool
    metrics: dict[str, Value]
    properties: dict[str, str]
    engines: dict[str, Value]
    sensors: list[dict[str, Any]]
    throttle_reasons: list[str]
    partitions: list[dict[str, Any]]
    processes: list[Process]
    processes_reason: str
    allocations: list[Allocation]


class _Document(TypedDict, total=False):
    schema: int
    demo: bool


class Snapshot(_Document):
    time: str
    host: str
    gpus: list[Gpu]
    backends: list[dict[str, str]]


class _Figures(TypedDict, total=False):
    mean_utilization_percent: float
    peak_memory_bytes: int
    partial: dict[str, float]


class ProgramCost(_Figures, total=False):
    processes: int
    shared: bool
    unattributed: bool


class GpuCost(_Identity, _Figures, total=False):
    host: str
    uuid: str
    worst_health: HealthState
    seconds: float
    energy_joules: float
    energy_from_power: bool
    mean_power_watts: float
    peak_temperature_celsius: float
    idle_seconds: float
    throttled_seconds: float
    xid_errors: int
    ecc_uncorrected_errors: int
    ecc_corrected_errors: int
    processes_reason: str
    program: ProgramCost


class Event(TypedDict, total=False):
    time: str
    host: str
    gpu: int
    state: HealthState
    code: str
    text: str


_Period = TypedDict("_Period", {"from": str, "to": str})


class Cost(_Document, _Period, total=False):
    seconds: float
    snapshots: int
    energy_joules: float
    gpus: list[GpuCost]
    events: list[Event]
    events_left_out: int
    notes: list[str]
