//! Which held commands a person may allow for the rest of a session.

use crate::{assert_none_wrong, judge_in};
use interlock_judge::Policy;
use model::Verdict;
use model::fake::FakeWorld;

fn check(world: &FakeWorld, is_routine: bool, commands: &[&str]) {
    assert_none_wrong(commands.iter().filter_map(|command| {
        let judgement = judge_in(world, &Policy::default(), command);
        let found = (judgement.verdict(), judgement.routine_steps(world).is_some());
        (found != (Verdict::Hold, is_routine)).then(|| format!("{command}: {found:?}"))
    }));
}

#[test]
fn a_hold_below_high_risk_is_routine_unless_a_graver_one_comes_with_it() {
    let world = FakeWorld::default();
    check(
        &world,
        true,
        &["git push origin main", "npm run deploy", "sudo systemctl restart nginx", "@Write /etc/hosts"],
    );
    check(&world, true, &["supabase db push", "fly deploy", "heroku config:unset DEBUG"]);
    check(&world, false, &["git push --force", "terraform destroy", "git push origin main && npm publish"]);
}

#[test]
fn a_reset_on_this_machine_is_routine() {
    check(
        &FakeWorld::default(),
        true,
        &[
            "docker compose down -v",
            "docker-compose down -v && docker-compose up -d",
            "docker --context colima volume rm pgdata",
            "DOCKER_HOST=unix:///run/user/1000/docker.sock docker volume prune -f",
            "sudo btrfs subvolume delete /mnt/scratch",
            "npx prisma migrate reset --force",
            "pnpm exec prisma migrate reset",
            "bundle exec rails db:drop db:create",
            "uv run python manage.py flush --no-input",
            "php artisan migrate:fresh --seed",
            "npm run db:reset",
            "supabase db reset",
            "DATABASE_URL=postgres://app:pw@localhost:5432/shop npx prisma migrate reset",
            "DATABASE_URL=file:./dev.db npx prisma migrate reset",
            "dropdb shop",
            "dropdb -h 127.0.0.1 shop",
            "psql -h /var/run/postgresql -c 'DROP DATABASE shop'",
            "redis-cli flushall",
            "mongosh shop --eval 'db.dropDatabase()'",
            "docker compose exec web bin/rails db:reset",
            "docker exec pg dropdb -h db shop",
        ],
    );
}

#[test]
fn a_reset_that_may_reach_another_machine_is_not() {
    check(
        &FakeWorld::default(),
        false,
        &[
            "docker -H ssh://web volume rm pgdata",
            "docker -H ssh://web compose down -v",
            "docker --context hetzner compose down -v",
            "DOCKER_HOST=tcp://10.0.0.5:2375 docker compose down -v",
            "docker context use hetzner && docker volume rm pgdata",
            "docker volume rm \"$VOLUME\"",
            "ssh web docker volume rm pgdata",
            "ssh web sudo zfs destroy -r tank/data",
            "RAILS_ENV=production rails db:reset",
            "RAILS_ENV=staging rails db:reset",
            "npm run db:reset:staging",
            "npm run migrate:prod",
            "DATABASE_URL=postgres://app@db.example.com/shop npx prisma migrate reset",
            "DATABASE_URL=$URL npx prisma migrate reset",
            "source .env.other && npx prisma migrate reset",
            "PGHOST=db.example.com dropdb shop",
            "dropdb -h db shop",
            "dropdb --host=db.example.com shop",
            "psql 'host=db.example.com dbname=shop' -c 'DROP SCHEMA public CASCADE'",
            "psql postgres://db.example.com/shop -c 'DROP DATABASE shop'",
            "mongosh db.example.com/shop --eval 'db.dropDatabase()'",
            "redis-cli -h cache flushall",
            "flyway -url=jdbc:postgresql://db.example.com/shop clean",
            "supabase db reset --linked",
            "supabase db reset --db-url postgres://db.example.com/shop",
            "heroku pg:reset --confirm shop",
            "turso db destroy shop",
            "neon branches reset main --parent",
            "pscale database delete shop",
            "fly volumes destroy vol_1",
            "wrangler d1 delete shop",
            "firebase firestore:delete --all-collections",
            "doppler run -- npx prisma migrate reset",
            "railway run npx prisma migrate reset",
            "heroku run rails db:reset",
            "kubectl exec web -- rails db:reset",
            "docker -H ssh://web compose exec web rails db:reset",
            "docker exec pg dropdb -h db.example.com shop",
            "psql -c 'DELETE FROM users'",
        ],
    );
}

#[test]
fn destroying_a_hosted_databases_data_is_not_routine_whichever_client_does_it() {
    let world = FakeWorld::default().file("drop.sql", "DROP TABLE users;");
    check(
        &world,
        false,
        &[
            "wrangler d1 execute shop --remote --command 'DROP TABLE users'",
            "npx wrangler d1 execute shop --remote --command='DELETE FROM users'",
            "wrangler d1 execute shop --remote --file drop.sql",
            "wrangler d1 execute shop --remote --file unread.sql",
            "wrangler d1 time-travel restore shop --timestamp 1",
            "turso db shell shop 'DROP TABLE users'",
            "supabase db query --linked 'TRUNCATE users'",
            "pscale shell shop main <<< 'DROP TABLE users'",
            "heroku pg:psql -c 'DROP TABLE users'",
            "heroku pg:push shop DATABASE_URL",
            "heroku redis:cli <<< FLUSHALL",
            "echo flushdb | fly redis connect",
            "npx convex import --replace-all backup.zip",
            "bq query 'DROP TABLE shop.users'",
            "aws rds-data execute-statement --sql 'DROP TABLE users'",
            "gcloud spanner databases execute-sql shop --sql 'DELETE FROM users WHERE true'",
        ],
    );
    check(&world, true, &["wrangler d1 migrations apply shop --remote", "wrangler deploy"]);
}

#[test]
fn the_settings_on_disk_say_where_a_reset_acts() {
    let (reset, removal) = (["npx prisma migrate reset"], ["docker compose down -v"]);
    for (path, text, commands, is_routine) in [
        (".env", "DATABASE_URL=postgres://localhost/shop", reset, true),
        (".env", "DATABASE_URL=postgres://db.example.com/shop", reset, false),
        (".env", "DATABASE_URL=postgres://db.example.com/shop", ["supabase db reset"], true),
        (".env", "DB_HOST=10.0.0.5", ["php artisan migrate:fresh"], false),
        ("config/database.yml", "development: {host: localhost}\nproduction: {host: db}", ["rails db:reset"], true),
        ("config/database.yml", "development: {host: db.example.com}", ["rails db:reset"], false),
        ("config/database.yml", "test: {url: 'postgres://db.example.com/a'}", ["rails db:drop"], false),
        ("config/database.yml", "development:\n  host: <%= Settings.host %>", ["rails db:reset"], false),
        ("/home/dev/.docker/config.json", r#"{"currentContext": "desktop-linux"}"#, removal, true),
        ("/home/dev/.docker/config.json", r#"{"currentContext": "hetzner"}"#, removal, false),
    ] {
        check(&FakeWorld::default().file(path, text), is_routine, &commands);
    }
}

#[test]
fn a_part_keeps_the_spelling_of_docker_compose() {
    let judgement = judge_in(&FakeWorld::default(), &Policy::default(), "podman compose -f dev.yml down -v");
    assert_eq!(judgement.objection().unwrap().0.words.join(" "), "podman compose -f dev.yml down -v");
}
