-- The built-in sample. Every row is computed from its number, so each start gives the same data.
CREATE TABLE user_info ( -- 用户信息表: customers and their accounts
  id INTEGER PRIMARY KEY,
  nickname TEXT NOT NULL, -- 昵称, display name
  email TEXT NOT NULL UNIQUE,
  city TEXT, -- 城市; null if never given
  tier TEXT NOT NULL DEFAULT 'basic' CHECK (tier IN ('basic', 'silver', 'gold')), -- 会员等级, loyalty level
  referred_by INTEGER REFERENCES user_info (id), -- the customer who invited this one
  joined_on DATE NOT NULL -- sign-up day
);
CREATE TABLE category ( -- 商品分类: departments of the shop
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE
);
CREATE TABLE product ( -- 商品: what the shop sells
  id INTEGER PRIMARY KEY,
  category_id INTEGER NOT NULL REFERENCES category (id),
  name TEXT NOT NULL,
  price_cents INTEGER NOT NULL CHECK (price_cents > 0), -- today's list price
  stock INTEGER NOT NULL DEFAULT 0 -- 库存, inventory on hand
);
CREATE TABLE orders ( -- 订单: purchases, one row for each checkout
  id INTEGER PRIMARY KEY,
  user_id INTEGER NOT NULL REFERENCES user_info (id),
  status TEXT NOT NULL CHECK (status IN ('paid', 'shipped', 'delivered', 'refunded')),
  placed_at DATETIME NOT NULL -- in UTC
);
CREATE TABLE order_item ( -- 订单明细: the lines of an order
  order_id INTEGER NOT NULL REFERENCES orders (id) ON DELETE CASCADE,
  product_id INTEGER NOT NULL REFERENCES product (id),
  quantity INTEGER NOT NULL CHECK (quantity > 0),
  price_cents INTEGER NOT NULL, -- unit price at checkout; revenue is quantity * price_cents
  PRIMARY KEY (order_id, product_id)
);
CREATE INDEX orders_user_id_idx ON orders (user_id);
CREATE INDEX product_category_id_idx ON product (category_id);
CREATE INDEX user_info_referred_by_idx ON user_info (referred_by);
CREATE VIEW monthly_revenue AS -- 月收入: sales by month, without refunds
  SELECT substr(o.placed_at, 1, 7) AS month, sum(i.quantity * i.price_cents) AS revenue_cents
  FROM orders o JOIN order_item i ON i.order_id = o.id WHERE o.status <> 'refunded' GROUP BY 1;

CREATE TEMP VIEW n AS WITH RECURSIVE r (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM r WHERE i < 3000) SELECT i FROM r;
INSERT INTO category VALUES (1, 'Tea'), (2, 'Coffee'), (3, 'Teapots'), (4, 'Cups'), (5, 'Biscuits');
INSERT INTO product
SELECT i, c.id, '["House","Classic","Harvest","Mountain","Winter","Garden","Travel","Reserve"]' ->> ((i - 1) / 5) || ' ' || lower(c.name),
  350 + i * i * 37 % 45 * 100, i * 53 % 120
FROM n JOIN category c ON c.id = 1 + i % 5 WHERE i <= 40;
INSERT INTO user_info
SELECT i, 'customer' || i, 'customer' || i || '@shop.example',
  '["Shanghai","Berlin","São Paulo","Nairobi","Toronto","Shanghai","Osaka","Berlin","Shanghai"]' ->> (i * i * 7 % 101 % 10),
  CASE WHEN i % 13 = 0 THEN 'gold' WHEN i % 4 = 0 THEN 'silver' ELSE 'basic' END,
  CASE WHEN i % 5 = 0 THEN 1 + i / 7 END, date('2024-01-01', '+' || i || ' days')
FROM n WHERE i <= 300;
INSERT INTO orders
SELECT i, 1 + i * i % 997 * (i % 89) % 283,
  CASE WHEN i > 2970 THEN 'paid' WHEN i > 2900 THEN 'shipped' WHEN i % 23 = 0 THEN 'refunded' ELSE 'delivered' END,
  datetime('2025-01-01', '+' || (i * 10499) || ' seconds')
FROM n;
INSERT INTO order_item
SELECT o.id, p.id, 1 + (o.id + line.id) % 7 / 3, p.price_cents
FROM orders o CROSS JOIN category line CROSS JOIN product p
WHERE line.id <= 1 + o.id % 4 AND p.id = 1 + (o.id * o.id % 211 + line.id * 7) % 40;
DROP VIEW n;
