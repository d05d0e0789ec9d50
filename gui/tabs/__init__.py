"""The tabs of the study dock; `dock.TABS` lists them."""
