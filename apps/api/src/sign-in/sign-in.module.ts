import { Module } from '@nestjs/common';
import { AuthModule } from '../auth/auth.module.ts';
import { IdentitiesController } from './identities/identities.controller.ts';
import { IdentitiesService } from './identities/identities.service.ts';
import { LoginService } from './logins/login.service.ts';
import { DeviceCookie } from './passwords/device-cookie.ts';
import { InvitationsService } from './passwords/invitations.service.ts';
import { PasswordLimiter } from './passwords/password-limiter.ts';
import { PasswordsController } from './passwords/passwords.controller.ts';
import { PasswordsService } from './passwords/passwords.service.ts';
import { ChallengeCookie } from './provider/challenge-cookie.ts';
import { IdentityProviderController } from './provider/identity-provider.controller.ts';
import { IdentityProviderService } from './provider/identity-provider.service.ts';
import { ProviderTester } from './provider/provider-tester.ts';
import { SingleSignOn } from './provider/single-sign-on.ts';
import { SignInController } from './sign-in.controller.ts';

@Module({
  imports: [AuthModule],
  controllers: [SignInController, IdentityProviderController, IdentitiesController, PasswordsController],
  providers: [
    LoginService,
    ChallengeCookie,
    SingleSignOn,
    IdentityProviderService,
    ProviderTester,
    IdentitiesService,
    InvitationsService,
    PasswordsService,
    PasswordLimiter,
    DeviceCookie,
  ],
  exports: [IdentitiesService, IdentityProviderService],
})
export class SignInModule {}
