# None of these asks for a password, and two of them run code, so their ports are on localhost only.
services:
  scrapyd:
    build: .
    init: true
    ports: ["127.0.0.1:6800:6800"]
    volumes: ["scrapyd:/data"]
    depends_on: [redis, splash]
    restart: unless-stopped

  splash:
    image: scrapinghub/splash:3.5
    platform: linux/amd64
    ports: ["127.0.0.1:8050:8050"]
    restart: unless-stopped

  redis:
    image: redis:7-alpine
    ports: ["127.0.0.1:6379:6379"]
    restart: unless-stopped

volumes:
  scrapyd:
