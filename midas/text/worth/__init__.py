"""Whether a text is worth remembering, judged from its words alone."""

from .appraisal import Worth, appraise, is_standing_instruction
from .injected import without_injected

__all__ = ["Worth", "appraise", "is_standing_instruction", "without_injected"]
