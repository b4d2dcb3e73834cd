"""A tiny diffusers pipeline with random weights, of the same classes as the default model."""

import json
import string


def build_pipeline(folder):
    import diffusers
    import torch
    import transformers

    torch.manual_seed(0)
    unet = diffusers.UNet2DConditionModel(
        sample_size=16,
        block_out_channels=(8, 16),
        layers_per_block=1,
        down_block_types=("DownBlock2D", "CrossAttnDownBlock2D"),
        up_block_types=("CrossAttnUpBlock2D", "UpBlock2D"),
        cross_attention_dim=16,
        norm_num_groups=4,
        time_cond_proj_dim=16,
    )
    vae = diffusers.AutoencoderKL(
        block_out_channels=(8, 8),
        down_block_types=("DownEncoderBlock2D",) * 2,
        up_block_types=("UpDecoderBlock2D",) * 2,
        norm_num_groups=4,
    )
    letters = [*string.ascii_lowercase, *(f"{letter}</w>" for letter in string.ascii_lowercase)]
    vocabulary = {token: n for n, token in enumerate(["<|startoftext|>", "<|endoftext|>", *letters])}
    config = transformers.CLIPTextConfig(
        vocab_size=len(vocabulary),
        hidden_size=16,
        intermediate_size=16,
        num_hidden_layers=1,
        num_attention_heads=2,
        bos_token_id=0,
        eos_token_id=1,
    )
    tokenizer = transformers.CLIPTokenizer(vocabulary, [], model_max_length=77)
    parts = (vae, transformers.CLIPTextModel(config), tokenizer, unet, diffusers.LCMScheduler())
    diffusers.LatentConsistencyModelPipeline(
        *parts, None, None, requires_safety_checker=False
    ).save_pretrained(folder)
    assert (
        json.loads((folder / "model_index.json").read_text())["_class_name"]
        == "LatentConsistencyModelPipeline"
    )
    return folder
