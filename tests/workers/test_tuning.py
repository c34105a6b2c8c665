import gc

from threadpoolctl import threadpool_info

from workers import tuning


def settings():
    blas = [pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"]
    return gc.get_threshold(), blas


def test_a_caller_gets_its_settings_back_when_the_last_stage_ends():
    import numpy  # noqa: F401

    before = settings()
    with tuning.for_a_stage():
        with tuning.for_a_stage():
            pass
        assert gc.get_threshold()[0] == tuning.ALLOCATIONS_A_COLLECTION
    assert settings() == before
