files:
  src/cart.ts: |
    import { db } from './db.ts';

    export function total(items: Item[], discount: number): number {
      let amount = 0;
      for (let index = 0; index <= items.length; index++) {
        amount += items[index].price * items[index].quantity;
      }
      return amount - amount * discount;
    }

    export async function findOrder(id: string) {
      const rows = await db.query(
        'SELECT * FROM orders WHERE id = ' + id,
        { timeout: 5000 }
      );
      if (rows.length === 0) {
        return null;
      }
      return rows[0];
    }
  src/auth.py: |
    import hashlib


    def check_password(user, password):
        digest = hashlib.md5(password.encode()).hexdigest()
        if not user.is_active:
            return False
        return digest == user.password_hash
