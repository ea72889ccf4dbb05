from tests.support.site import page
from tests.support.traps import numbers, real


def test_workers_cut_a_trap_keep_its_real_pages_and_warn(serve, gate, crawl_together):
    def answer(asked):
        (n,) = numbers(asked.path)
        if asked.path.startswith("/story"):
            return real(n)
        stories = [f"/story/{n}"] if n < 5 else []
        return page(f"/list?n={2 * n}", f"/list?n={2 * n + 1}", *stories)

    home = gate.before(page("/list?n=1"))
    site = serve({"/robots.txt": None, "/sitemap.xml": None, "/": home, "*": answer})
    runs = crawl_together(site.url)
    assert sum(path.startswith("/story") for run in runs for path in run.paths) == 4
    assert len(site.log) < 1500
    assert "warning: stopped among indexable pages" in "".join(run.err for run in runs)
