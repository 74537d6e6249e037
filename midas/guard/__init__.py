"""Whether memory may be relied on: for a plan, an answer or an action. Importing this loads no heavy library."""

from .governor import Governor
from .provenance import Armorer, Guard, ProvenanceStamp, decide_memory_use
from .types import MEMORY_USES, RISKS, ApprovalRequest, EvidenceRef, Limit, MemoryUse, MemoryUseDecision, NeedsAPerson

__all__ = [
    "MEMORY_USES",
    "RISKS",
    "ApprovalRequest",
    "Armorer",
    "EvidenceRef",
    "Governor",
    "Guard",
    "Limit",
    "MemoryUse",
    "MemoryUseDecision",
    "NeedsAPerson",
    "ProvenanceStamp",
    "decide_memory_use",
]
