from numba.core import caching

from cancersubtype_core.spectra import cpu


def test_kernels_still_compile_where_no_cache_can_be_written(monkeypatch):
    def refuse(_):
        raise PermissionError

    monkeypatch.setattr(caching._CacheLocator, "ensure_cache_path", refuse)
    kernel = cpu._kernel(lambda number: 2 * number)
    assert (kernel(21), kernel.stats.cache_path) == (42, None)
