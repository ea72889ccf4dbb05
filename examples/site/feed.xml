<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>http://demo.invalid/notes/</id>
  <title>Bog Almanac: field notes</title>
  <updated>2026-11-02T09:00:00Z</updated>
  <author><name>Sample Author</name></author>
  <entry>
    <id>http://demo.invalid/notes/peat.html</id>
    <link href="http://demo.invalid/notes/peat.html"/>
    <title>Peat grows a millimetre a year</title>
    <updated>2026-11-02T09:00:00Z</updated>
  </entry>
  <entry>
    <id>http://demo.invalid/notes/sundew.html</id>
    <link href="http://demo.invalid/notes/sundew.html"/>
    <title>The sundew sets its table</title>
    <updated>2026-07-14T09:00:00Z</updated>
  </entry>
  <entry>
    <id>http://demo.invalid/notes/curlew.html</id>
    <link href="http://demo.invalid/notes/curlew.html"/>
    <title>Listening for curlews after dark</title>
    <updated>2026-04-09T09:00:00Z</updated>
  </entry>
  <entry>
    <id>http://demo.invalid/notes/sphagnum.html</id>
    <link href="http://demo.invalid/notes/sphagnum.html"/>
    <title>Sphagnum, the moss that builds the ground</title>
    <updated>2026-09-21T09:00:00Z</updated>
  </entry>
</feed>
