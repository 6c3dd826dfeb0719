import os

import pytest

from plident.reporting.latex.output import compile_pdf, find_engine


@pytest.fixture(scope="session")
def tex():
    """Compile a source, and return its PDF and warnings."""
    if "lualatex" not in (find_engine("α") or ""):
        if os.environ.get("PLIDENT_REQUIRE_TEX"):
            pytest.fail("PLIDENT_REQUIRE_TEX is set, and there is no lualatex on the PATH")
        pytest.skip("there is no TeX (lualatex) on the PATH")
    return compile_pdf
