<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
  <url><loc>http://demo.invalid/</loc></url>
  <url><loc>http://demo.invalid/notes/</loc></url>
  <url><loc>http://demo.invalid/notes/peat.html</loc></url>
  <url><loc>http://demo.invalid/notes/sundew.html</loc></url>
  <url><loc>http://demo.invalid/notes/curlew.html</loc></url>
  <url><loc>http://demo.invalid/notes/sphagnum.html</loc></url>
  <url><loc>http://demo.invalid/visit.html</loc></url>
  <url><loc>http://demo.invalid/de/besuch.html</loc></url>
  <url><loc>http://demo.invalid/about.html</loc></url>
  <url><loc>http://demo.invalid/open-day.html</loc></url>
</urlset>
