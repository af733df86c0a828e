"""Half precision, where the hardware has it."""

import torch


def has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware computes in bfloat16. Emulating it is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    features = torch.cpu.get_capabilities()
    return device.type == "cpu" and any(
        features.get(name) for name in ("avx512_bf16", "amx_bf16", "bf16")
    )


def fast_precision(device: torch.device) -> torch.autocast:
    """Thinc's own mixed precision is float16, for CUDA only, and switches other kinds off."""
    if has_bfloat16(device):
        return torch.autocast(device.type, torch.bfloat16)
    # Without a scaled loss, float16 would round small gradients to zero.
    older_gpu = device.type == "cuda" and not torch.is_grad_enabled()
    return torch.autocast(device.type, torch.float16, enabled=older_gpu)
